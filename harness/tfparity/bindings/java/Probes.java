package tfparity;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;

/** What each line of a traced build calls. */
public final class Probes {
  private static final IntBuffer COUNTS;
  private static int clock;

  static {
    try (RandomAccessFile file = new RandomAccessFile(System.getenv("TFPARITY_PROBES"), "rw")) {
      COUNTS = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, file.length())
          .order(ByteOrder.nativeOrder()).asIntBuffer();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public static void hit(int probe) {
    COUNTS.put(probe, ++clock);
  }
}
