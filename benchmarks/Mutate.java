import java.net.*;
import java.nio.file.*;
import java.util.*;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.classinfo.ClassName;
import org.pitest.classpath.ClassloaderByteArraySource;
import org.pitest.mutationtest.build.intercept.javafeatures.TryWithResourcesFilter;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.mutationtest.engine.gregor.GregorMutater;
import org.pitest.mutationtest.engine.gregor.config.Mutator;

/**
 * Mutate CLASSES JAR... lists the faults that PIT can plant in the classes named in the file CLASSES, one a line. Where a
 * name is followed by the number of a fault, it writes that class with the fault in it to NAME.NUMBER instead.
 */
public class Mutate {
  public static void main(String[] arguments) throws Exception {
    URL[] jars = new URL[arguments.length - 1];
    for (int i = 0; i < jars.length; i++) jars[i] = Path.of(arguments[i + 1]).toUri().toURL();
    var source = new ClassloaderByteArraySource(new URLClassLoader(jars));
    // PIT's usual faults leave constants alone, and a wrong default is a constant.
    var mutater = new GregorMutater(source, method -> true, Mutator.fromStrings(List.of("DEFAULTS", "INLINE_CONSTS")));
    for (String row : Files.readAllLines(Path.of(arguments[0]))) {
      String[] cells = row.split(" ");
      // As in a run of PIT itself, what the compiler writes for a try with resources is left alone.
      var written = new TryWithResourcesFilter();
      written.begin(ClassTree.fromBytes(source.getBytes(cells[0]).get()));
      var faults = List.copyOf(written.intercept(mutater.findMutations(ClassName.fromString(cells[0])), mutater));
      if (cells.length > 1) {
        byte[] changed = mutater.getMutation(faults.get(Integer.parseInt(cells[1])).getId()).getBytes();
        Files.write(Path.of(String.join(".", cells)), changed);
        continue;
      }
      for (int number = 0; number < faults.size(); number++) {
        MutationDetails fault = faults.get(number);
        String where = cells[0] + "\t" + number + "\t" + fault.getMethod() + "\t" + fault.getLineNumber();
        System.out.println(where + "\t" + fault.getDescription());
      }
    }
  }
}
