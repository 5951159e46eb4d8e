"""One folder of CUDA libraries for each family of TensorFlow cores, and whether this machine has a GPU to use it."""

import ctypes
import os
import sys
from pathlib import Path

from msgspec import Struct, structs

from tfparity.bindings.record import numbers
from tfparity.errors import SetupError
from tfparity.provision import conda, store
from tfparity.provision.uv import uv
from tfparity.target import Install

DRIVER = "libcuda.so.1"
OWN_CORE = "TFPARITY_OWN_CORE"
"""While an image is built: the core of the own build that it will run."""
CURE = (
    "Use --device cpu, or a machine with an NVIDIA GPU and its driver; "
    "in a container, install the NVIDIA Container Toolkit and pass --gpus all."
)


class Toolkit(Struct, frozen=True):
    cuda: str
    cudnn: str
    libraries: tuple[str, ...]
    """What the core opens before it will use a GPU."""
    wheels: tuple[str, ...]
    conda: tuple[str, ...] = ()


def _cuda_11(cuda: str, cudnn: str, cusolver: int, cudnn_package: str) -> Toolkit:
    """NVIDIA has no wheels of the older toolkits, but its compiler's wheel brings the `ptxas` that XLA needs."""
    libraries = _names(
        cudart="11.0", cublas=11, cublasLt=11, cufft=10, curand=10, cusolver=cusolver, cusparse=11, cudnn=8
    )
    return Toolkit(cuda, cudnn, libraries, ("nvidia-cuda-nvcc-cu11",), (f"cudatoolkit={cuda}", cudnn_package))


def _cuda_12(cuda: str, cudnn: str, **versions: str) -> Toolkit:
    libraries = _names(cudart=12, cublas=12, cublasLt=12, cufft=11, curand=10, cusolver=11, cusparse=12, cudnn=cudnn[0])
    same = dict.fromkeys(("cublas", "cuda-cupti", "cuda-nvcc", "cuda-nvrtc", "cuda-runtime", "nvjitlink"), cuda)
    wheels = {**same, "cudnn": cudnn, **versions}
    return Toolkit(cuda, cudnn, libraries, tuple(f"nvidia-{name}-cu12=={pin}.*" for name, pin in wheels.items()))


def _names(**versions: object) -> tuple[str, ...]:
    return tuple(f"lib{name}.so.{version}" for name, version in versions.items())


# By the first core that was built for each.
TOOLKITS = {
    (2, 4): _cuda_11("11.0", "8.0", 10, "cudnn=8.0"),
    (2, 5): _cuda_11("11.2", "8.1", 11, "cudnn=8.1"),
    (2, 12): _cuda_11("11.8", "8.6", 11, "cudnn>=8.6,<9"),
    (2, 15): _cuda_12("12.2", "8.9", cufft="11.0.8", curand="10.3.3", cusolver="11.5.2", cusparse="12.1.2"),
    (2, 16): _cuda_12("12.3", "8.9", cufft="11.0.12", curand="10.3.4", cusolver="11.5.4", cusparse="12.2.0"),
    (2, 18): _cuda_12("12.5", "9.3", cufft="11.2.3", curand="10.3.6", cusolver="11.6.3", cusparse="12.5.1"),
}


def toolkit(core: str) -> Toolkit:
    earlier = [first for first in TOOLKITS if first <= numbers(core)[:2]]
    if not earlier:
        raise SetupError(f"no CUDA is known for TensorFlow core {core}.\nUse a core from 2.4 on, or --device cpu.")
    return TOOLKITS[earlier[-1]]


def gpu_problem() -> str | None:
    """Why no GPU can be used here, in the driver's own opinion; None when one can."""
    try:
        driver = ctypes.CDLL(DRIVER)
    except OSError:
        return f"NVIDIA's driver ({DRIVER}) is not installed"
    status = driver.cuInit(0)
    return f"NVIDIA's driver finds no usable card (cuInit gave error {status})" if status else None


def require_gpu() -> None:
    problem = gpu_problem()
    if problem:
        raise SetupError(f"there is no GPU here: {problem}.\n{CURE}")


def folder_for(core: str) -> str:
    wanted = toolkit(core)
    return store.entry(
        f"cuda/{wanted.cuda}",
        wanted,
        str,
        lambda folder: _fetch(wanted, folder),
        lambda folder: store.present(Path(folder, "lib", name) for name in wanted.libraries),
    )


def with_cuda(install: Install) -> Install:
    """The install with the CUDA folder of its own core ahead of any other."""
    core = core_of(install)
    try:
        folder = folder_for(core)
    except SetupError as error:
        if install.spec.path:
            error.args = (f"{error}\nIf this is an image, which has no network, build it with {OWN_CORE}={core}.",)
        raise
    compiler = f"{folder}/wheels/nvidia/cuda_nvcc"
    environment = {
        **install.environment,
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [f"{folder}/lib", os.environ.get("LD_LIBRARY_PATH")])),
        "PATH": os.pathsep.join([f"{compiler}/bin", *os.get_exec_path()]),
        "XLA_FLAGS": f'--xla_gpu_cuda_data_dir="{compiler}" {os.environ.get("XLA_FLAGS", "")}'.strip(),
    }
    return structs.replace(install, environment=environment, fingerprint=store.digest(install.fingerprint, folder))


def core_of(install: Install) -> str:
    """Asked of the library itself, since an own build may carry any core. An install that names none is the core."""
    if "library" not in install.settings:
        return install.version
    memo = Path(install.folder, "core")
    if core := store.recall(memo).decode():
        return core
    from tfparity.provision.tools import run

    ask = "import ctypes as c, sys; f = c.CDLL(sys.argv[1]).TF_Version; f.restype = c.c_char_p; print(f().decode())"
    command = [sys.executable, "-c", ask, install.settings["library"]]
    cure = "`tfparity doctor` shows what it lacks."
    core = run(f"loading the core of {install.spec}", command, memo.parent, cure).split()[-1]
    store.remember(memo, core.encode())
    return core


def _fetch(wanted: Toolkit, folder: Path) -> str:
    if wanted.conda:
        conda.create(list(wanted.conda), folder)
    doing = f"fetching NVIDIA's wheels for CUDA {wanted.cuda}"
    uv(doing, folder, "pip", "install", "--python", sys.executable, "--target", "wheels", *wanted.wheels)
    # Only NVIDIA's libraries: the C++ runtime that conda puts beside them must not replace the system's.
    (folder / "lib").mkdir()
    for pattern in ("prefix/lib/libcu*.so*", "prefix/lib/libnv*.so*", "wheels/nvidia/*/lib/*.so*"):
        for library in folder.glob(pattern):
            (folder / "lib" / library.name).symlink_to(".." / library.relative_to(folder))
    return str(folder)
