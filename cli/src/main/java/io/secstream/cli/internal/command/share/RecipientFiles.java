package io.secstream.cli.internal.command.share;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A recipient's key file and card on disk. */
final class RecipientFiles {
  /** Far more than either has. */
  private static final int MAX_BYTES = 8192;

  private RecipientFiles() {}

  static Path cardOf(Path keyFile) {
    return Path.of(keyFile + ".pub");
  }

  static Card readCard(Path file) {
    try {
      return Card.parse(read(file));
    } catch (FormatException e) {
      throw new UsageException(file + ": " + e.getMessage());
    }
  }

  static RecipientKey readKey(Path file) {
    try {
      RecipientKey key = RecipientKey.parse(SecretBytes.copyOf(read(file).getBytes(UTF_8)));
      if (PrivateFiles.isExposed(file)) {
        throw new UsageException("other users may use " + file + "; run chmod 600 on it");
      }
      return key;
    } catch (FormatException e) {
      throw new UsageException(file + ": " + e.getMessage());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** Writes both files or neither, and replaces none. */
  static void write(RecipientKey key, Path file) {
    Folders.create(file.toAbsolutePath().resolveSibling(".").normalize(), "--out");
    FileAttribute<?>[] secret =
        file.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    List<Path> made = new ArrayList<>();
    try {
      made.add(Files.createFile(file, secret));
      made.add(Files.createFile(cardOf(file)));
      Files.write(file, key.toFile().reveal(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.writeString(cardOf(file), key.card().toText() + "\n");
    } catch (IOException e) {
      made.forEach(path -> path.toFile().delete());
      if (e instanceof FileAlreadyExistsException taken) {
        throw new UsageException(taken.getFile() + " exists; give --out a new name");
      }
      throw new RunFailedException("cannot write " + file + ": " + Folders.reason(e), e);
    }
  }

  /** Windows's editors and shells save text with a byte-order mark. */
  private static String read(Path file) {
    try (BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(Files.newInputStream(file))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : UTF_8;
      return new String(bytes.readNBytes(MAX_BYTES), charset);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static UsageException unreadable(Path file, IOException problem) {
    return new UsageException("cannot read " + file + ": " + Folders.reason(problem));
  }
}
