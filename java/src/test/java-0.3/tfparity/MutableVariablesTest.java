package tfparity;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.tensorflow.Graph;
import org.tensorflow.Session;
import org.tensorflow.Tensor;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.op.Ops;
import org.tensorflow.op.core.Init;
import org.tensorflow.op.core.Placeholder;
import org.tensorflow.op.core.ReduceSum;
import org.tensorflow.op.core.Variable;
import org.tensorflow.types.TFloat32;

/**
 * Writing into a fetched variable must leave the session's variable alone. The scenario is the one
 * reported in https://github.com/tensorflow/java/issues/317.
 */
public class MutableVariablesTest {
  /** The sum before and after the write, kept for callers that report both. */
  public float initial = Float.NaN, after = Float.NaN;

  @Test
  public void mutableVariablesTest() {
    try (Graph graph = new Graph();
        Session session = new Session(graph);
        TFloat32 ones = TFloat32.vectorOf(1.0f, 1.0f, 1.0f)) {
      Ops tf = Ops.create(graph);
      Placeholder<TFloat32> input =
          tf.withName("input").placeholder(TFloat32.class, Placeholder.shape(Shape.of(3)));
      Variable<TFloat32> weights = tf.variable(tf.constant(new float[] {1.0f, 1.0f, 1.0f}));
      ReduceSum<TFloat32> output =
          tf.withName("output").reduceSum(tf.math.mul(weights, input), tf.constant(0));
      Init init = tf.init();
      session.run(init);

      Tensor sum = session.runner().feed(input, ones).fetch(output).run().get(0);
      initial = ((TFloat32) sum).getFloat();
      sum.close();

      TFloat32 fetched = (TFloat32) session.runner().fetch(weights).run().get(0);
      fetched.setFloat(3.0f, 0);
      fetched.setFloat(3.0f, 1);
      fetched.setFloat(3.0f, 2);
      fetched.close();

      sum = session.runner().feed(input, ones).fetch(output).run().get(0);
      after = ((TFloat32) sum).getFloat();
      sum.close();

      assertEquals(initial, after);
    }
  }
}
