package org.tensorflow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.tensorflow.EagerSession;
import org.tensorflow.Tensor;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TString;

// miscounted.
public class FrozenMiscountedRegressionTest {
  @Test
  public void behavesAsItShould() throws Exception {
    var dataBuffer = DataBuffers.of(new byte[][] {{97}, {-61, -87}}, false, false);
    var tensorOfBytes = TString.tensorOfBytes(Shape.of(2), dataBuffer);
    try (var eagerSession = EagerSession.create()) {
      var tf = Ops.create(eagerSession);
      var constant = tf.constantOf(tensorOfBytes);
      tensorOfBytes.close();
      var size = tf.size(constant);
      assertShows("DT_INT32 [] [3]", show(size.asTensor()), 0, 0);
    }
  }

  /** Numbers may differ by rounding. */
  static void assertShows(Object expected, Object actual, double relative, double absolute) {
    var message = "expected: " + expected + " but was: " + actual;
    var wanted = (" " + expected).split("[\\s,\\[\\]]+");
    var got = (" " + actual).split("[\\s,\\[\\]]+");
    assertEquals(wanted.length, got.length, message);
    for (int i = 0; i < got.length; i++) {
      if (wanted[i].equalsIgnoreCase(got[i])) continue;
      assertTrue(relative > 0 && (wanted[i] + got[i]).matches("[-+.\\deE]+"), message);
      double number = Double.parseDouble(wanted[i]);
      assertEquals(number, Double.parseDouble(got[i]), absolute + relative * Math.abs(number), message);
    }
  }

  static String show(Tensor tensor) {
    var values = new ArrayList<Object>();
    if (tensor.size() > 0) ((NdArray<?>) tensor).scalars().forEach(one -> values.add(one.getObject()));
    return tensor.dataType() + " " + tensor.shape() + " " + values;
  }
}
