package tfparity;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import org.tensorflow.EagerSession;
import org.tensorflow.op.Ops;

/** Uses the classes that every worker does, so that the JVM can archive them for a quicker start. */
public final class WarmUp {
  private WarmUp() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    Ops.class.getMethods();
    for (Field group : Ops.class.getFields()) {
      group.getType().getMethods();
    }
    try (EagerSession session = EagerSession.create()) {
      Ops tf = Ops.create(session);
      tf.math.add(tf.constant(1.0f), tf.constant(2.0f)).asTensor().getFloat();
    }
    Class<?> seed = Class.forName(args[0]);
    try {
      seed.getMethod("mutableVariablesTest").invoke(seed.getConstructor().newInstance());
    } catch (InvocationTargetException failed) {
      // The verdict is a run's business; its classes are loaded either way.
    }
  }
}
