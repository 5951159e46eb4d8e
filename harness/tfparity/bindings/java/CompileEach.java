import java.io.File;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles each file on its own, in one start of the compiler: CompileEach CLASSPATH FILE... */
public class CompileEach {
  public static void main(String[] args) throws Exception {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
    files.handleOption("-classpath", List.of(args[0]).iterator());
    for (int i = 1; i < args.length; i++) {
      File folder = new File(args[i]).getParentFile();
      files.setLocation(StandardLocation.CLASS_OUTPUT, List.of(folder));
      try (Writer errors = Files.newBufferedWriter(Path.of(folder.getPath(), "errors"))) {
        List<String> options = List.of("-proc:none", "-nowarn", "-Xlint:none");
        if (javac.getTask(errors, files, null, options, null, files.getJavaFileObjects(args[i])).call()) {
          Files.createFile(Path.of(folder.getPath(), "compiled"));
        }
      }
    }
  }
}
