import java.util.ArrayList;
import org.tensorflow.Graph;
import org.tensorflow.Session;
import org.tensorflow.Tensor;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

// aliased.
// With tensorflow-java 1.1.0: again is [3.0, 3.0]; python gives [1.0, 1.0].
// Run: TF_ENABLE_ONEDNN_OPTS=0 mvn -q compile exec:java
public class Repro {
  public static void main(String[] args) throws Exception {
    try (var graph = new Graph()) {
      var constant = Ops.create(graph).constant(new float[] {1.0f, 1.0f});
      try (var session = new Session(graph)) {
        var result = (TFloat32) session.runner().fetch(constant).run().get(0);
        result.setFloat(3.0f, 0);
        result.setFloat(3.0f, 1);
        var again = session.runner().fetch(constant).run().get(0);
        System.out.println("expected: DT_FLOAT [2] [1.0, 1.0]");
        System.out.println("actual:   " + show(again));
      }
    }
  }

  static String show(Tensor tensor) {
    var values = new ArrayList<Object>();
    if (tensor.size() > 0) ((NdArray<?>) tensor).scalars().forEach(one -> values.add(one.getObject()));
    return tensor.dataType() + " " + tensor.shape() + " " + values;
  }
}
