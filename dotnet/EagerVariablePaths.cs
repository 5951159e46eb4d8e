using Tensorflow;

namespace TfParity;

/// <summary>
/// The eager variable updates of TensorFlow.NET. These ops have no output, so each call should return nothing and
/// leave the variable updated. Every method hands back whatever the binding returned.
/// </summary>
public static class EagerVariablePaths
{
    public static object AssignVariableOp(ResourceVariable variable, Tensor value) =>
        gen_resource_variable_ops.assign_variable_op(variable.Handle, value);

    public static object AssignAddVariableOp(ResourceVariable variable, Tensor value) =>
        gen_resource_variable_ops.assign_add_variable_op(variable.Handle, value);

    public static object AssignSubVariableOp(ResourceVariable variable, Tensor value) =>
        gen_resource_variable_ops.assign_sub_variable_op(variable.Handle, value);

    public static object ResourceApplyGradientDescent(ResourceVariable variable, Tensor alpha, Tensor delta) =>
        gen_training_ops.resource_apply_gradient_descent(variable.Handle, alpha, delta);
}
