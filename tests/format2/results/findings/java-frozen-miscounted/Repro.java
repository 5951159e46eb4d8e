import java.util.ArrayList;
import org.tensorflow.EagerSession;
import org.tensorflow.Tensor;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TString;

// miscounted.
// With tensorflow-java 1.1.0: size is 2, but should be 3; python gives 2.
// Run: TF_ENABLE_ONEDNN_OPTS=0 mvn -q compile exec:java
public class Repro {
  public static void main(String[] args) throws Exception {
    var dataBuffer = DataBuffers.of(new byte[][] {{97}, {-61, -87}}, false, false);
    var tensorOfBytes = TString.tensorOfBytes(Shape.of(2), dataBuffer);
    try (var eagerSession = EagerSession.create()) {
      var tf = Ops.create(eagerSession);
      var constant = tf.constantOf(tensorOfBytes);
      tensorOfBytes.close();
      var size = tf.size(constant);
      System.out.println("expected: DT_INT32 [] [3]");
      System.out.println("actual:   " + show(size.asTensor()));
    }
  }

  static String show(Tensor tensor) {
    var values = new ArrayList<Object>();
    if (tensor.size() > 0) ((NdArray<?>) tensor).scalars().forEach(one -> values.add(one.getObject()));
    return tensor.dataType() + " " + tensor.shape() + " " + values;
  }
}
