package tfparity;

import org.tensorflow.TensorFlow;

/** Loads TensorFlow once, so that JavaCPP unpacks its native libraries before any worker needs them. */
public final class LoadNatives {
  private LoadNatives() {}

  public static void main(String[] args) {
    System.out.println(TensorFlow.version());
  }
}
