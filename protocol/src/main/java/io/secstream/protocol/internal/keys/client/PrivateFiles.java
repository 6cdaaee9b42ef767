package io.secstream.protocol.internal.keys.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Files and folders that only their owner can read, and that a power cut leaves whole. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Makes the folder if it is missing. One that exists keeps its permissions. */
  public static void createFolder(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    if (isPosix(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(folder);
    }
  }

  /** Replaces the file at once. */
  public static void write(Path file, byte[] content) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    // A temporary file is created private to its owner wherever the file system can say so.
    Path draft = Files.createTempFile(folder, ".draft", null);
    try {
      Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      move(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** As {@link #write}, in UTF-8, after making any folder that is missing. Returns the file. */
  public static Path writeText(Path file, String text) throws IOException {
    createFolder(requireNonNull(file.toAbsolutePath().getParent()));
    write(file, text.getBytes(UTF_8));
    return file;
  }

  /** Renames a file within its folder, for good. */
  public static void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    if (isPosix(to)) {
      try (FileChannel folder = FileChannel.open(to.toAbsolutePath().getParent())) {
        folder.force(true);
      }
    }
  }

  /** Whether anyone but its owner may read or write it. */
  public static boolean isExposed(Path path) throws IOException {
    return isPosix(path)
        && Files.getPosixFilePermissions(path).stream()
            .anyMatch(permission -> !permission.name().startsWith("OWNER"));
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
