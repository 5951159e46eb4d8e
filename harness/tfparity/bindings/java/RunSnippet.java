/** Runs one method as a test runner would, and prints how it ended: RunSnippet CLASS METHOD */
public class RunSnippet {
  public static void main(String[] args) {
    ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(true);
    try {
      run(Class.forName(args[0]), args[1]);
    } catch (Throwable thrown) {
      while (thrown.getCause() != null
          && (thrown instanceof java.lang.reflect.InvocationTargetException
              || thrown instanceof ExceptionInInitializerError)) {
        thrown = thrown.getCause();
      }
      thrown.printStackTrace();
      if (thrown instanceof org.opentest4j.AssertionFailedError) {
        var failed = (org.opentest4j.AssertionFailedError) thrown;
        if (failed.isExpectedDefined() && failed.isActualDefined()) {
          tell("expected", failed.getExpected().getStringRepresentation());
          tell("actual", failed.getActual().getStringRepresentation());
        }
      }
      tell("error", thrown instanceof AssertionError && thrown.getMessage() != null ? thrown.getMessage() : thrown);
      System.exit(1);
    }
    System.exit(0);
  }

  static void run(Class<?> type, String name) throws Exception {
    var method = Arrays.stream(type.getDeclaredMethods())
        .filter(m -> m.getName().equals(name))
        .min(Comparator.comparingInt(m -> m.getParameterCount()))
        .get();
    callMarked(type, null, "BeforeAll", "BeforeClass");
    Object self = null;
    if (!java.lang.reflect.Modifier.isStatic(method.getModifiers())) {
      var constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      self = constructor.newInstance();
    }
    callMarked(type, self, "BeforeEach", "Before");
    method.setAccessible(true);
    method.invoke(self, method.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
    callMarked(type, self, "AfterEach", "After", "AfterAll", "AfterClass");
  }

  static void callMarked(Class<?> type, Object self, String... marks) throws Exception {
    for (String mark : marks) {
      for (var method : type.getDeclaredMethods()) {
        if (Arrays.stream(method.getAnnotations()).anyMatch(a -> a.annotationType().getSimpleName().equals(mark))) {
          method.setAccessible(true);
          method.invoke(self);
        }
      }
    }
  }

  static void tell(String what, Object value) {
    System.out.print("\n[snippet " + what + "] " + value);
    System.out.flush();
  }
}
