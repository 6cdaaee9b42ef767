package io.secstream.crypto.internal.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Numbers of one width, back to back, as the kernel takes and returns them. */
public final class Batch {
  private Batch() {}

  public static byte[] allocate(int count, int widthBytes) {
    return new byte[Math.multiplyExact(count, widthBytes)];
  }

  public static byte[] join(List<byte[]> numbers, int widthBytes) {
    byte[] batch = allocate(numbers.size(), widthBytes);
    int offset = 0;
    for (byte[] number : numbers) {
      System.arraycopy(number, 0, batch, offset, widthBytes);
      offset += widthBytes;
    }
    return batch;
  }

  public static List<byte[]> split(byte[] batch, int widthBytes) {
    List<byte[]> numbers = new ArrayList<>(batch.length / widthBytes);
    for (int offset = 0; offset < batch.length; offset += widthBytes) {
      numbers.add(Arrays.copyOfRange(batch, offset, offset + widthBytes));
    }
    return numbers;
  }
}
