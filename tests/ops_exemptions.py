"""The optional attributes that no call of the ops suite can put to the test, and why."""

import re

_AREAS = r"(Stage|Unstage|Map|OrderedMap)\w*"
# Each is a reason, and patterns of `Op.attribute`.
_INERT = {
    "a hint about speed, memory or threads": (
        r"\w+\.(use_locking|use_cudnn_on_gpu|grad_[abxy]|[ab]_is_sparse|parallel_iterations|swap_memory)",
        r"ApproxTopK\.(aggregate_to_topk|recall_target|reduction_input_size_override)",
        r"\w+Dataset\w*\.(parallel_copy|use_\w+|deterministic|force_synchronous|slack_period|legacy_autotune)",
        r"\w+\.(buffer_size_min|max_intra_op_parallelism|config|config_proto|executor_type|cardinality_options)",
    ),
    "a label, or part of a message": (
        r"\w+\.(debug_name|stack_name|tensor_array_name|device_name|metadata|log_warning)",
        r"Copy(Host)?\.tensor_name|PreventGradient\.message|Assert\.summarize",
    ),
    "it names a file or an address, or needs one": (
        r"\w+\.(vocab_file|descriptor_source|debug_ops_spec|debug_urls|mute_if_healthy)",
    ),
    "it shows only in whether, or how long, a call waits for another": (
        rf"{_AREAS}\.capacity|\w+\.cancel_pending_enqueues",
        r"(Batch|Unbatch|UnbatchGrad|MutexV2)\.(container|shared_name|batching_queue|max_enqueued_batches)",
    ),
    "only the op that first puts into a staging area sets its limit": (
        r"\w*(Peek|Unstage|UnstageNoKey|Size|Clear)\.memory_limit",
    ),
    "the CPU kernel ignores it": (
        r"(DenseToDenseSetOperation|Gather|ResourceGather)\.validate_indices",
        r"DepthwiseConv2dNativeBackprop\w+\.dilations|TensorSummary\.\w+|BarrierTakeMany\.wait_for_incomplete",
        r"(AllCandidateSampler|ComputeAccidentalHits)\.seed2?|VarHandleOp\.allowed_devices|\w+\.fancy_upscaling",
    ),
    "the CPU kernel takes no other value": (
        r"Quantized\w+\.(Toutput|Tactivation|out_type)|UnicodeDecodeWithOffsets\.Tsplits",
        r"ApproxTopK\.(reduction_dimension|is_max_k)",
    ),
    "one of its values leaves the result undefined": (r"Empty\.init|TopKV2\.sorted|SdcaOptimizer\w*\.adapt\w+",),
    "it changes how a value is held, not the value": (
        r"\w+\.sparse_gradient|Serialize(Many)?Sparse\.out_type|DecodeProtoV2\.sanitize",
    ),
    "it only tells what is known before a run": (
        r"\w*(If|While|Case|FromStringHandle\w*)\.output_(shapes|types)|\w+\.preserve_cardinality",
    ),
    "it shows only in a dataset that is distributed, or that has files or state": (
        r"\w+\.(replicate_on_split|is_files|require_non_empty|external_state_policy|strip_device_assignment)",
    ),
    "it needs a running loop, or two nodes of one name": (r"\w+\.(is_constant|use_node_name_sharing)",),
}
_ALWAYS_SET = {
    "a private area is empty, so the call would wait for ever": (r"\w*(Peek|Unstage\w*)\.shared_name",),
    "its default is refused": (r"Debug\w+\.tensor_name",),
}


def _reason(table, op, name):
    return next((why for why, patterns in table.items() if re.fullmatch("|".join(patterns), f"{op}.{name}")), None)


def why_inert(op, name):
    return _reason(_INERT, op, name)


def why_always_set(op, name):
    return _reason(_ALWAYS_SET, op, name)
