// Prints what a snippet's variables hold. What has no value, such as a session or a layer, is passed over.
static class SnippetValues
{
    const int Times = 3, Elements = 24;
    static readonly System.Collections.Concurrent.ConcurrentDictionary<int, int> Passed = new();

    public static void show(int place, string label, object value)
    {
        var times = Passed.AddOrUpdate(place, 1, (_, before) => before + 1);
        if (times > Times + 1 || Words(value) is not string text) return;
        var line = times > Times ? " is assigned again; later values are not shown" : " = " + text.Replace("\n", "\\n");
        Console.Write($"\n[snippet value] {label}{line}\n");
    }

    static string Words(object value)
    {
        try
        {
            return value switch
            {
                null => "null",
                string text => $"\"{text}\"",
                Tensor tensor => Read(tensor),
                Tensors tensors => Words(tensors.Length == 1 ? tensors[0] : tensors.ToList()),
                IVariableV1 variable => tf.Context.executing_eagerly() ? Read(variable.numpy()) : null,
                IConvertible or Shape => value.ToString(),
                System.Runtime.CompilerServices.ITuple parts => Listed(Enumerable.Range(0, parts.Length).Select(i => parts[i]), parts.Length),
                System.Collections.ICollection items => Listed(items.Cast<object>(), items.Count),
                _ => null,
            };
        }
        catch (Exception thrown)
        {
            return $"(it cannot be read: {thrown.Message})";
        }
    }

    // From the bytes, since the binding's own printing runs ops and switches modes.
    static string Read(Tensor tensor)
    {
        var kind = $"{tensor.dtype}, shape {tensor.shape}: ";
        if (tensor is not (NDArray or Tensorflow.Eager.EagerTensor)) return kind + "a graph node, which has no value";
        if (tensor.dtype == TF_DataType.TF_STRING) return kind + Words(tensor.StringData());
        Func<byte[], int, object> element = tensor.dtype switch
        {
            TF_DataType.TF_HALF => (bytes, i) => (float)BitConverter.ToHalf(bytes, 2 * i),
            TF_DataType.TF_FLOAT => (bytes, i) => BitConverter.ToSingle(bytes, 4 * i),
            TF_DataType.TF_DOUBLE => (bytes, i) => BitConverter.ToDouble(bytes, 8 * i),
            TF_DataType.TF_INT8 => (bytes, i) => (sbyte)bytes[i],
            TF_DataType.TF_INT16 => (bytes, i) => BitConverter.ToInt16(bytes, 2 * i),
            TF_DataType.TF_INT32 => (bytes, i) => BitConverter.ToInt32(bytes, 4 * i),
            TF_DataType.TF_INT64 => (bytes, i) => BitConverter.ToInt64(bytes, 8 * i),
            TF_DataType.TF_UINT8 => (bytes, i) => bytes[i],
            TF_DataType.TF_BOOL => (bytes, i) => bytes[i] != 0,
            _ => null,
        };
        if (element is null) return kind + "values of this dtype are not shown";
        var count = (int)tensor.shape.dims.Aggregate(1L, (product, size) => product * size);
        var content = count == 0 ? null : tensor.BufferToArray();
        return kind + Listed(Enumerable.Range(0, count).Select(i => element(content, i)), count);
    }

    static string Listed(IEnumerable<object> items, int count)
    {
        var texts = items.Take(Elements).Select(Words).ToList();
        return texts.Contains(null) ? null : $"[{string.Join(", ", texts)}{(count > Elements ? $", ... {count} in all" : "")}]";
    }
}
