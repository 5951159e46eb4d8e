import java.nio.file.*;
import javassist.*;

/** Plants faults in a folder of tensorflow-java's jars. The variable FAULT chooses which one is at work. */
public class Plant {
  public static void main(String[] arguments) throws Exception {
    ClassPool pool = new ClassPool(true);
    pool.appendClassPath(arguments[0] + "/*");

    CtClass adam = pool.get("org.tensorflow.framework.optimizers.Adam");
    adam.getDeclaredMethod("prepare").insertAfter(
        when("adam-swaps", "org.tensorflow.op.core.Constant one = betaOneConst;"
            + "betaOneConst = betaTwoConst; betaTwoConst = one;")
        + when("adam-throws", "throw new IllegalStateException(\"planted\");")
        + when("adam-kills", "Runtime.getRuntime().halt(134);"));

    CtClass sub = pool.get("org.tensorflow.op.math.Sub");
    sub.addField(CtField.make("static int calls;", sub));
    String swap = "{ org.tensorflow.Operand x = $2; $2 = $3; $3 = x; }";
    sub.getDeclaredMethod("create").insertBefore("calls++;"
        + when("sub-tires", "if (calls > 70) " + swap) + when("sub-slips", "if (calls % 50 == 0) " + swap));

    CtClass losses = pool.get("org.tensorflow.framework.losses.impl.LossesHelper");
    losses.getDeclaredMethod("computeWeightedLoss").insertBefore(when("loss-hangs", "Thread.sleep(3600000L);"));
    CtClass cast = pool.get("org.tensorflow.framework.utils.CastHelper");
    cast.makeClassInitializer().insertBefore(when("class-fails", "throw new IllegalStateException(\"planted\");"));

    replace(arguments[0], "tensorflow-core-api", sub);
    replace(arguments[0], "tensorflow-framework", adam, losses, cast);
  }

  static String when(String fault, String source) {
    return "if (\"" + fault + "\".equals(System.getenv(\"FAULT\"))) { " + source + " }";
  }

  static void replace(String folder, String artifact, CtClass... classes) throws Exception {
    Path jar = Files.newDirectoryStream(Path.of(folder), artifact + "-*.jar").iterator().next();
    try (FileSystem inside = FileSystems.newFileSystem(jar, (ClassLoader) null)) {
      for (CtClass changed : classes) {
        Files.write(inside.getPath(changed.getName().replace('.', '/') + ".class"), changed.toBytecode());
      }
    }
  }
}
