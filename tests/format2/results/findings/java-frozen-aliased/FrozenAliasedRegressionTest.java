package org.tensorflow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.tensorflow.Graph;
import org.tensorflow.Session;
import org.tensorflow.Tensor;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.op.Ops;
import org.tensorflow.types.TFloat32;

// aliased.
public class FrozenAliasedRegressionTest {
  @Test
  public void behavesAsItShould() throws Exception {
    try (var graph = new Graph()) {
      var constant = Ops.create(graph).constant(new float[] {1.0f, 1.0f});
      try (var session = new Session(graph)) {
        var result = (TFloat32) session.runner().fetch(constant).run().get(0);
        result.setFloat(3.0f, 0);
        result.setFloat(3.0f, 1);
        var again = session.runner().fetch(constant).run().get(0);
        assertShows("DT_FLOAT [2] [1.0, 1.0]", show(again), 2e-05, 1.17549e-38);
      }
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
