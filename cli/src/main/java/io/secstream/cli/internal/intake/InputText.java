package io.secstream.cli.internal.intake;

import io.secstream.cli.internal.spill.ScratchFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * A private, unpacked copy of a file. How a file spells things is decided on all of it, which takes
 * several passes; a pipe allows only one, and a file that is still growing would differ each time.
 */
final class InputText implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int START_CHARS = 1024;
  private static final byte[] GZIP_MAGIC = {0x1F, (byte) 0x8B};

  private final String name;
  private final ScratchFile copy;
  private final Charset charset;

  private InputText(String name, ScratchFile copy, Charset charset) {
    this.name = name;
    this.copy = copy;
    this.charset = charset;
  }

  static InputText copyOf(String name, Path file, Path scratchDirectory) {
    ScratchFile copy = new ScratchFile(scratchDirectory);
    try {
      unpack(name, file, copy);
      return new InputText(name, copy, Encodings.detect(name, copy));
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  String name() {
    return name;
  }

  /** The first characters, after any byte-order mark. */
  String start() {
    char[] start = new char[START_CHARS];
    try {
      int count = Math.max(0, reader().read(start));
      return Lines.withoutByteOrderMark(new String(start, 0, count));
    } catch (IOException e) {
      throw copy.failure(e);
    }
  }

  Lines lines() {
    return new Lines(reader(), copy::failure);
  }

  @Override
  public void close() {
    copy.close();
  }

  private Reader reader() {
    return Encodings.decode(copy, charset);
  }

  private static void unpack(String name, Path file, ScratchFile copy) {
    if (Files.isDirectory(file)) {
      throw new UnreadableInputException(name, "this is a directory; name a file in it");
    }
    try (PushbackInputStream source =
        new PushbackInputStream(Files.newInputStream(file), GZIP_MAGIC.length)) {
      byte[] magic = source.readNBytes(GZIP_MAGIC.length);
      source.unread(magic);
      if (Arrays.equals(magic, GZIP_MAGIC)) {
        gunzip(name, source, copy);
      } else {
        transfer(source, copy);
      }
    } catch (NoSuchFileException e) {
      throw new UnreadableInputException(name, "there is no such file; check the path", e);
    } catch (AccessDeniedException e) {
      throw new UnreadableInputException(name, "you may not read it; check its permissions", e);
    } catch (IOException e) {
      throw new UnreadableInputException(
          name, "it cannot be read (" + e.getMessage() + "); check the path", e);
    }
  }

  /** The JDK's reader would silently stop at a later member that is damaged or slow to arrive. */
  private static void gunzip(String name, InputStream source, ScratchFile copy) {
    InputStream unseekable =
        new PushbackInputStream(source) {
          /** The stream of a file's channel answers this by seeking, which fails on a pipe. */
          @Override
          public int available() {
            return 0;
          }
        };
    try (InputStream text =
        GzipCompressorInputStream.builder()
            .setInputStream(unseekable)
            .setDecompressConcatenated(true)
            .get()) {
      transfer(text, copy);
    } catch (IOException e) {
      String cause = e instanceof EOFException ? "cut off" : "damaged (" + e.getMessage() + ")";
      throw new UnreadableInputException(
          name, "the gzip file is " + cause + "; copy or export it again", e);
    }
  }

  private static void transfer(InputStream source, ScratchFile copy) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count; (count = source.readNBytes(buffer, 0, buffer.length)) > 0; ) {
      copy.append(ByteBuffer.wrap(buffer, 0, count));
    }
  }
}
