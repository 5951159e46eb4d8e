using System;
using Tensorflow;
using Tensorflow.NumPy;
using static Tensorflow.Binding;

// Prints, for each finding, whether the plain code is right and whether its workaround is.
static class Workarounds
{
    static Tensor Matrix() => tf.constant(new float[,] { { 0, 1 }, { 2, 5 } });

    static void Main()
    {
        Check("dotnet-api-tf.nn.softmax", 0.1192, around =>
            First(around ? tf.transpose(tf.nn.softmax(tf.transpose(Matrix()))) : tf.nn.softmax(Matrix(), axis: 0)));
        Check("dotnet-api-tf.one_hot", 5, around =>
            First(around ? tf.one_hot(tf.constant(0), 2) * (5f - 1f) + 1f : tf.one_hot(tf.constant(0), 2, tf.constant(5f), tf.constant(1f))));
        Check("dotnet-array_ops.unstack-IndexOutOfRangeException", 1, around =>
            First(tf.unstack(Matrix(), axis: around ? Matrix().ndim - 1 : -1)[1]));
        Check("dotnet-pad-mode", 1, around =>
        {
            var paddings = tf.constant(new[,] { { 0, 0 }, { 1, 0 } });
            return First(around ? gen_array_ops.mirror_pad(Matrix(), paddings, "REFLECT") : tf.pad(Matrix(), paddings, "REFLECT"));
        });
        Check("dotnet-gradients-MatMul", 7, Gradient);
    }

    static double Gradient(bool around)
    {
        var a = Matrix();
        using var tape = tf.GradientTape();
        tape.watch(a);
        var product = around ? tf.matmul(tf.transpose(a), Matrix()) : tf.matmul(a, Matrix(), transpose_a: true);
        return tape.gradient(product, a).ToArray<float>()[2];
    }

    static double First(Tensor tensor) => tensor.ToArray<float>()[0];

    static void Check(string id, double expected, Func<bool, double> attempt)
    {
        Console.Write(id);
        foreach (var around in new[] { false, true })
        {
            try { Console.Write(Math.Abs(attempt(around) - expected) < 0.001 ? " right" : " wrong"); }
            catch (Exception) { Console.Write(" wrong"); }
        }
        Console.WriteLine();
    }
}
