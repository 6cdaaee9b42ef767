package io.secstream.cli.internal.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.secstream.cli.internal.folder.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Bytes on disk that only the owner can read. On Unix the file loses its name as soon as it is
 * open, so that even a killed process leaves no plaintext behind.
 */
public final class ScratchFile implements AutoCloseable {
  private final Path directory;
  private final FileChannel channel;
  private long sizeBytes;

  public ScratchFile(Path directory) {
    this.directory = directory;
    try {
      Path file = Files.createTempFile(directory, "scratch-", ".tmp");
      channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  public void append(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        sizeBytes += channel.write(bytes, sizeBytes);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /**
   * Reads a part, unbuffered. Any number of these streams may be in use, and none needs closing.
   */
  public InputStream read(long fromByte, long toByte) {
    return new InputStream() {
      private long position = fromByte;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        if (position >= toByte) {
          return -1;
        }
        int wanted = (int) Math.min(length, toByte - position);
        int count = channel.read(ByteBuffer.wrap(target, offset, wanted), position);
        position += Math.max(count, 0);
        return count;
      }
    };
  }

  /** The error to give the user when this file cannot be written or read. */
  public UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "cannot keep scratch data in %s (%s); check its free space and permissions"
            .formatted(directory, Folders.reason(cause)),
        cause);
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
