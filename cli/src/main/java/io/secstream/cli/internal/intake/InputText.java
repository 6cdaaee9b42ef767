package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.function.LongSupplier;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * A private, unpacked copy of a file. How a file spells things is decided on all of it, which takes
 * several passes; a pipe allows only one, and a file that is still growing would differ each time.
 */
final class InputText implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int START_CHARS = 1024;

  /** Readings pack some 5 to 50 times. Deflate's own limit is about a thousand. */
  private static final int MAX_EXPANSION = 200;

  private static final long BYTES_OF_ANY_EXPANSION = 32 << 20;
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
      String head = unpack(name, file, copy);
      return new InputText(
          name, copy, Encodings.marked(head).orElseGet(() -> Encodings.ofUnmarked(copy)));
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

  /** Returns the first bytes of the copy, each as one character. */
  private static String unpack(String name, Path file, ScratchFile copy) {
    if (Files.isDirectory(file)) {
      throw new UnreadableInputException(name, "this is a directory; name a file in it");
    }
    try (PushbackInputStream source =
        new PushbackInputStream(Files.newInputStream(file), GZIP_MAGIC.length)) {
      byte[] magic = source.readNBytes(GZIP_MAGIC.length);
      source.unread(magic);
      return Arrays.equals(magic, GZIP_MAGIC)
          ? gunzip(name, source, copy)
          : transfer(name, source, copy, () -> Long.MAX_VALUE);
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
  private static String gunzip(String name, InputStream source, ScratchFile copy) {
    InputStream unseekable =
        new PushbackInputStream(source) {
          /** The stream of a file's channel answers this by seeking, which fails on a pipe. */
          @Override
          public int available() {
            return 0;
          }
        };
    try (GzipCompressorInputStream text =
        GzipCompressorInputStream.builder()
            .setInputStream(unseekable)
            .setDecompressConcatenated(true)
            .get()) {
      return transfer(name, text, copy, text::getCompressedCount);
    } catch (IOException e) {
      String cause = e instanceof EOFException ? "cut off" : "damaged (" + e.getMessage() + ")";
      throw new UnreadableInputException(
          name, "the gzip file is " + cause + "; copy or export it again", e);
    }
  }

  /** Stops as soon as the file shows to be no text, or a bomb that would fill the disk. */
  private static String transfer(
      String name, InputStream source, ScratchFile copy, LongSupplier packedBytes)
      throws IOException {
    byte[] first = source.readNBytes(OtherFormats.HEAD_BYTES);
    String head = new String(first, ISO_8859_1);
    if (Encodings.marked(head).orElse(UTF_8).equals(UTF_8)) {
      OtherFormats.refuse(name, head);
    }
    copy.append(ByteBuffer.wrap(first));
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count; (count = source.readNBytes(buffer, 0, buffer.length)) > 0; ) {
      copy.append(ByteBuffer.wrap(buffer, 0, count));
      if (copy.sizeBytes() > BYTES_OF_ANY_EXPANSION
          && copy.sizeBytes() / MAX_EXPANSION > packedBytes.getAsLong()) {
        throw new UnreadableInputException(
            name,
            "the gzip file unpacks to more than %d times its size; if you trust it, unpack it first"
                .formatted(MAX_EXPANSION));
      }
    }
    return head;
  }
}
