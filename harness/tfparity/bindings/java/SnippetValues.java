/** Prints what a snippet's variables hold. What has no value, such as a graph or its nodes, is passed over. */
class SnippetValues {
  static final int TIMES = 3;
  static final int ELEMENTS = 24;
  static final Map<Integer, Integer> PASSED = new ConcurrentHashMap<>();

  static void show(int place, String label, Object value) {
    int times = PASSED.merge(place, 1, Integer::sum);
    String text = times > TIMES + 1 ? null : words(value);
    if (text != null) {
      String line = times > TIMES ? " is assigned again; later values are not shown" : " = " + text.replace("\n", "\\n");
      System.out.print("\n[snippet value] " + label + line + "\n");
    }
  }

  static String words(Object value) {
    try {
      if (value instanceof org.tensorflow.Operand) return words(((org.tensorflow.Operand<?>) value).asTensor());
      if (value instanceof org.tensorflow.ndarray.NdArray) return elements((org.tensorflow.ndarray.NdArray<?>) value);
      if (value instanceof CharSequence) return "\"" + value + "\"";
      if (value instanceof Optional) return words(((Optional<?>) value).orElse(null));
      if (value instanceof Map.Entry) return words(((Map.Entry<?, ?>) value).getValue());
      if (value instanceof Map) return words(((Map<?, ?>) value).values());
      if (value == null || value instanceof Number || value instanceof Boolean || value instanceof Character
          || value instanceof Enum || value instanceof org.tensorflow.ndarray.Shape) return String.valueOf(value);
      if (value.getClass().isArray()) {
        return listed(java.lang.reflect.Array.getLength(value), i -> java.lang.reflect.Array.get(value, i));
      }
      if (value instanceof Collection || value.getClass().getName().equals("org.tensorflow.Result")) {
        var items = new ArrayList<Object>();
        ((Iterable<?>) value).forEach(items::add);
        return listed(items.size(), items::get);
      }
      return null;
    } catch (RuntimeException e) {
      return value instanceof org.tensorflow.Operand ? null : "(it cannot be read: " + e + ")";
    }
  }

  static String elements(org.tensorflow.ndarray.NdArray<?> array) {
    long[] sizes = array.shape().asArray();
    String kind = dtype(array) + "shape " + Arrays.toString(sizes) + ": ";
    return kind + listed(array.size(), i -> {
      long[] at = new long[sizes.length];
      long rest = i;
      for (int axis = sizes.length - 1; axis >= 0; rest /= sizes[axis--]) at[axis] = rest % sizes[axis];
      return array.getObject(at);
    });
  }

  static String dtype(Object array) {
    return array instanceof org.tensorflow.Tensor ? ((org.tensorflow.Tensor) array).dataType() + ", " : "";
  }

  static String listed(long count, IntFunction<Object> item) {
    var texts = IntStream.range(0, (int) Math.min(count, ELEMENTS)).mapToObj(i -> words(item.apply(i))).toArray(String[]::new);
    if (Arrays.asList(texts).contains(null)) return null;
    return "[" + String.join(", ", texts) + (count > ELEMENTS ? ", ... " + count + " in all]" : "]");
  }
}
