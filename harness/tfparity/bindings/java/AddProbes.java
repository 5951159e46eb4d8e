import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes probed.jar and lines.tsv. Each line of the file CLASSES has a jar, a class in it, and its source folder. */
public class AddProbes implements Opcodes {
  private static int count;

  public static void main(String[] args) throws Exception {
    Map<String, ZipFile> jars = new HashMap<>();
    Set<String> wrappers = new HashSet<>();
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of("probed.jar")));
        PrintWriter table = new PrintWriter(Files.newBufferedWriter(Path.of("lines.tsv")))) {
      out.setLevel(Deflater.BEST_SPEED);
      for (String row : Files.readAllLines(Path.of(args[0]))) {
        String[] cells = row.split("\t");
        if (!jars.containsKey(cells[0])) jars.put(cells[0], new ZipFile(cells[0]));
        ZipFile jar = jars.get(cells[0]);
        ClassNode type = new ClassNode();
        new ClassReader(jar.getInputStream(jar.getEntry(cells[1]))).accept(type, 0);
        String file = type.name.substring(0, type.name.lastIndexOf('/') + 1) + type.sourceFile;
        // An outer class comes before its nested ones.
        if (wrapsAnOp(type)) wrappers.add(file);
        boolean generated = wrappers.contains(file);
        String path = cells[2] + (generated ? "/src/gen/java/" : "/src/main/java/") + file;
        for (MethodNode method : type.methods) {
          if (!madeByTheCompiler(type, method)) probe(type, method, path, generated, table);
        }
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        out.putNextEntry(new ZipEntry(cells[1]));
        out.write(writer.toByteArray());
      }
    }
  }

  private static boolean wrapsAnOp(ClassNode type) {
    return type.name.startsWith("org/tensorflow/op/")
        && !type.name.endsWith("/Constant")
        && type.fields.stream().anyMatch(field -> field.name.equals("OP_NAME"));
  }

  private static boolean madeByTheCompiler(ClassNode type, MethodNode method) {
    boolean ofAnEnum = (type.access & ACC_ENUM) != 0 && List.of("values", "valueOf").contains(method.name);
    boolean synthetic = ((type.access | method.access) & ACC_SYNTHETIC) != 0;
    return ofAnEnum || (synthetic && !method.name.startsWith("lambda$"));
  }

  private static void probe(ClassNode type, MethodNode method, String path, boolean generated, PrintWriter table) {
    Map<Integer, Integer> probes = new HashMap<>();
    String name = type.name.replace('/', '.') + "." + method.name;
    String flags = (generated ? "1" : "0") + "\t" + (method.access & ACC_PUBLIC);
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (!(node instanceof LineNumberNode)) continue;
      int probe = probes.computeIfAbsent(((LineNumberNode) node).line, line -> {
        table.println(path + "\t" + line + "\t" + name + "\t" + flags);
        return count++;
      });
      InsnList call = new InsnList();
      call.add(new LdcInsnNode(probe));
      call.add(new MethodInsnNode(INVOKESTATIC, "tfparity/Probes", "hit", "(I)V"));
      while (node.getOpcode() < 0) node = node.getNext();
      // Stack frames refer to a NEW by its place, so nothing may come between it and its label.
      if (node.getOpcode() == NEW) method.instructions.insert(node, call);
      else method.instructions.insertBefore(node, call);
    }
    method.maxStack++;
  }
}
