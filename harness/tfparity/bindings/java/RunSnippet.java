/** Runs one method as a test runner would, and prints how it ended: RunSnippet CLASS METHOD */
public class RunSnippet {
  static final java.util.Queue<java.util.concurrent.Future<?>> STARTED = new ConcurrentLinkedQueue<>();

  public static void main(String[] args) {
    ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(true);
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> fail(thrown, "on another thread: "));
    try {
      run(Class.forName(args[0].replace('.', '$')), args[1]);
      awaitOthers();
    } catch (Throwable thrown) {
      fail(thrown, "");
    }
    System.exit(0);
  }

  static synchronized void fail(Throwable thrown, String where) {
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
    if (thrown instanceof org.opentest4j.TestAbortedException) {
      tell("skipped", thrown.getMessage());
    } else {
      tell("error", where + (thrown instanceof AssertionError && thrown.getMessage() != null ? thrown.getMessage() : thrown));
    }
    Runtime.getRuntime().halt(1);
  }

  static void run(Class<?> type, String name) throws Exception {
    var method = Arrays.stream(type.getDeclaredMethods())
        .filter(m -> m.getName().equals(name))
        .min(Comparator.comparingInt(m -> m.getParameterCount()))
        .get();
    method.setAccessible(true);
    var repeated = method.getAnnotation(RepeatedTest.class);
    var types = new ArrayList<Class<?>>(List.of(type));
    while (types.get(0).isMemberClass() && !isStatic(types.get(0).getModifiers())) {
      types.add(0, types.get(0).getEnclosingClass());
    }
    for (var each : types) callMarked(each, null, "BeforeAll", "BeforeClass");
    for (int left = repeated == null ? 1 : repeated.value(); left > 0; left--) {
      call(method, types, null);
    }
    for (var each : types) callMarked(each, null, "AfterAll", "AfterClass");
  }

  /** A nested test runs within an instance of each class around it, the outermost first. */
  static void call(java.lang.reflect.Method method, List<Class<?>> types, Object outer) throws Exception {
    if (types.isEmpty()) {
      method.invoke(outer, method.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
      return;
    }
    var type = types.get(0);
    Object self = null;
    try {
      if (!isStatic(method.getModifiers())) {
        var constructor = outer == null ? type.getDeclaredConstructor() : type.getDeclaredConstructor(outer.getClass());
        constructor.setAccessible(true);
        self = outer == null ? constructor.newInstance() : constructor.newInstance(outer);
      }
    } catch (NoSuchMethodException | InstantiationException e) {
      Assumptions.abort(type.getSimpleName() + " cannot be made without arguments");
    }
    callMarked(type, self, "BeforeEach", "Before");
    call(method, types.subList(1, types.size()), self);
    callMarked(type, self, "AfterEach", "After");
  }

  static void callMarked(Class<?> type, Object self, String... marks) throws Exception {
    if (type == null) return;
    callMarked(type.getSuperclass(), self, marks);
    for (var method : type.getDeclaredMethods()) {
      if (Arrays.stream(method.getAnnotations()).anyMatch(a -> List.of(marks).contains(a.annotationType().getSimpleName()))) {
        method.setAccessible(true);
        method.invoke(self);
      }
    }
  }

  static boolean isStatic(int modifiers) {
    return java.lang.reflect.Modifier.isStatic(modifiers);
  }

  /** A future keeps its exception to itself unless someone asks. */
  static <T> T watch(T started) {
    if (started instanceof java.util.concurrent.Future) STARTED.add((java.util.concurrent.Future<?>) started);
    return started;
  }

  /** Waits as the JVM would, but not for the idle threads of a pool that nobody shut down. */
  static void awaitOthers() throws InterruptedException {
    for (int quiet = 0; quiet < 2; quiet++) {
      for (var future = STARTED.poll(); future != null; future = STARTED.poll()) {
        try {
          if (!future.isCancelled()) future.get();
        } catch (ExecutionException thrown) {
          fail(thrown.getCause(), "on another thread: ");
        }
      }
      for (var each : Thread.getAllStackTraces().entrySet()) {
        Thread thread = each.getKey();
        boolean idle = thread.getState() != Thread.State.RUNNABLE
            && Arrays.stream(each.getValue()).anyMatch(frame -> frame.getMethodName().equals("getTask"));
        if (!thread.isDaemon() && !idle && thread != Thread.currentThread()) quiet = -1;
      }
      Thread.sleep(5);
    }
  }

  static void tell(String what, Object value) {
    System.out.print("\n[snippet " + what + "] " + value);
    System.out.flush();
  }
}
