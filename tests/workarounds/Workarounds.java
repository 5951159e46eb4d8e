import java.util.*;
import java.util.function.*;
import org.tensorflow.*;
import org.tensorflow.framework.data.Dataset;
import org.tensorflow.framework.initializers.*;
import org.tensorflow.framework.initializers.VarianceScaling.Distribution;
import org.tensorflow.framework.metrics.*;
import org.tensorflow.framework.op.FrameworkOps;
import org.tensorflow.framework.optimizers.*;
import org.tensorflow.ndarray.*;
import org.tensorflow.op.*;
import org.tensorflow.op.core.Placeholder;
import org.tensorflow.types.*;

/** Prints, for each finding, whether the plain code is right and whether its workaround is. */
public class Workarounds {
  interface Attempt {
    double run(boolean around) throws Exception;
  }

  static final Ops eager = Ops.create();

  public static void main(String[] arguments) {
    check("java-optimizers.Adam", -0.5, around -> trained(around, false));
    check("java-optimizers.Adamax", -0.5, around -> trained(around, true));
    check("java-variance-scaling-uniform", 0, Workarounds::meanOfWeights);
    check("java-variance-scaling-fans", 1, Workarounds::spreadOfKernel);
    check("java-metrics.Recall", 0.5, Workarounds::recall);
    check("java-metrics-mean-count", 2, Workarounds::mean);
    check("java-dataset-map-dropped", -1, Workarounds::firstMapped);
    check("java-fops.math.reduceLogSumExp", 2.3133, Workarounds::logSumExp);
    check("java-fetched-variable", 1, Workarounds::afterWriting);
    check("java-repeated-fetch", 2, Workarounds::fetchedTwice);
  }

  static void check(String id, double expected, Attempt attempt) {
    System.out.print(id);
    for (boolean around : new boolean[] {false, true}) {
      try {
        System.out.print(Math.abs(attempt.run(around) - expected) < 0.02 ? " right" : " wrong");
      } catch (Exception error) {
        System.out.print(" wrong");
      }
    }
    System.out.println();
  }

  /** On a slope of 1, each of these five steps is as long as the learning rate. */
  static double trained(boolean around, boolean max) {
    try (var graph = new Graph()) {
      var tf = Ops.create(graph);
      var weight = tf.variable(tf.constant(0f));
      var second = new ArrayList<Op>();
      var adam = new Adam(graph, 0.1f) {
        protected Op finish(List<Op> updates, String name) {
          second.add(super.finish(around ? new ArrayList<>() : updates, name));
          return getTF().withControlDependencies(around ? updates : second).noOp();
        }
      };
      var adamax = new Adamax(graph, 0.1f) {
        protected Op finish(List<Op> updates, String name) {
          second.add(super.finish(around ? new ArrayList<>() : updates, name));
          return getTF().withControlDependencies(around ? updates : second).noOp();
        }
      };
      var step = (max ? adamax : adam).minimize(tf.identity(weight));
      try (var session = new Session(graph)) {
        for (int i = 0; i < 5; i++) {
          session.run(step);
          if (around) session.run(second.get(0));
        }
        return first(session.runner().fetch(weight).run().get(0));
      }
    }
  }

  static double meanOfWeights(boolean around) {
    var glorot = new Glorot<TFloat32>(around ? Distribution.TRUNCATED_NORMAL : Distribution.UNIFORM, 7);
    var weights = glorot.call(eager, eager.array(50L, 50L), TFloat32.class);
    return first(eager.math.mean(weights, eager.array(0, 1)).asTensor());
  }

  /** As a share of He's deviation for 3 x 3 x 16 inputs. */
  static double spreadOfKernel(boolean around) {
    var he = new VarianceScaling<TFloat32>(around ? 2.0 * 16 : 2.0, VarianceScaling.Mode.FAN_IN, Distribution.NORMAL, 7);
    var kernel = he.call(eager, eager.array(3L, 3L, 16L, 200L), TFloat32.class);
    var variance = eager.math.mean(eager.math.square(kernel), eager.array(0, 1, 2, 3));
    return Math.sqrt(first(variance.asTensor()) / (2.0 / 144));
  }

  static double recall(boolean around) {
    try (var graph = new Graph()) {
      var tf = Ops.create(graph);
      var recall = around ? new Recall<>(new float[] {0.5f, 0.5f}, 7, TFloat32.class) : new Recall<>(7, TFloat32.class);
      var update = recall.updateState(tf, tf.array(1f, 1f), tf.array(0.9f, 0.1f), null);
      try (var session = new Session(graph)) {
        session.run(update);
        return first(session.runner().fetch(recall.result(tf, TFloat32.class)).run().get(0));
      }
    }
  }

  static double mean(boolean around) {
    try (var graph = new Graph()) {
      var tf = Ops.create(graph);
      var values = tf.placeholder(TFloat32.class, Placeholder.shape(Shape.of(-1)));
      var mean = new Mean<>(7, TFloat32.class);
      var update = mean.updateState(tf, values, around ? tf.onesLike(values) : null);
      try (var session = new Session(graph)) {
        session.runner().feed(values, TFloat32.vectorOf(1, 3)).addTarget(update).run();
        return first(session.runner().fetch(mean.result(tf, TFloat32.class)).run().get(0));
      }
    }
  }

  static double firstMapped(boolean around) {
    var all = Dataset.fromTensorSlices(eager, List.of(eager.array(1f, 2f)), List.of(TFloat32.class));
    Function<List<Operand<?>>, List<Operand<?>>> negate = row -> List.of(eager.math.neg(row.get(0)));
    var dataset = around ? all.batch(2).map(negate) : all.map(negate).batch(2);
    return first(dataset.iterator().next().get(0).asTensor());
  }

  static double logSumExp(boolean around) {
    var x = eager.constant(new float[][] {{1, 2}, {3, 4}, {5, 6}});
    var sums = FrameworkOps.create(eager).math.reduceLogSumExp(x, new int[] {1}, around);
    return first((around ? eager.squeeze(sums) : sums).asTensor());
  }

  static double afterWriting(boolean around) {
    try (var graph = new Graph()) {
      var tf = Ops.create(graph);
      var variable = tf.variable(tf.constant(1f));
      try (var session = new Session(graph)) {
        var fetched = (TFloat32) session.runner().fetch(variable).run().get(0);
        (around ? TFloat32.tensorOf(fetched) : fetched).setFloat(3);
        return first(session.runner().fetch(variable).run().get(0));
      }
    }
  }

  static double fetchedTwice(boolean around) {
    try (var graph = new Graph(); var session = new Session(graph)) {
      var tf = Ops.create(graph);
      var x = tf.constant(1f);
      return session.runner().fetch(x).fetch(around ? tf.identity(x) : x).run().size();
    }
  }

  static double first(Tensor tensor) {
    return ((TFloat32) tensor).getFloat(new long[tensor.shape().numDimensions()]);
  }
}
