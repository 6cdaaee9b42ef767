package io.secstream.cli.internal.folder;

import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A temporary folder that is private to the user. It is removed on close and on an interrupt. A
 * killed process cannot do that, so the next one removes what it left.
 */
public final class ScratchFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchFolder.class);
  private static final String PREFIX = "secstream-";
  private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-";
  private static final String LOCK = ".in-use";
  private static final int REMOVAL_ATTEMPTS = 5;

  private final Path path;
  private final FileChannel lock;
  private final ProcessEnd.Registration atEnd;

  public ScratchFolder() {
    Path parent = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      path = Files.createTempDirectory(parent, OWN_PREFIX);
      atEnd = ProcessEnd.register(() -> remove(path));
      lock = lock(path);
    } catch (IOException e) {
      throw new UsageException(
          "cannot make a scratch folder in %s: %s; set TMPDIR to another folder"
              .formatted(parent, Folders.reason(e)));
    }
    removeAbandoned(parent, path);
  }

  public Path path() {
    return path;
  }

  /** Leaves the folder for the user to look at, and to remove. */
  public void leave() throws IOException {
    atEnd.close();
    try (lock) {
      Files.deleteIfExists(path.resolve(LOCK));
    }
  }

  @Override
  public void close() {
    try (lock;
        atEnd) {
      remove(path);
    } catch (IOException e) {
      LOG.warn("Cannot unlock {}", path, e);
    }
  }

  /** The file takes its name only once it is locked, so no folder in use ever looks abandoned. */
  private static FileChannel lock(Path folder) throws IOException {
    Path draft = folder.resolve(LOCK + ".tmp");
    FileChannel channel =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      channel.lock();
      Files.move(draft, folder.resolve(LOCK));
    } catch (IOException e) {
      LOG.warn("Cannot lock {}, so it would outlast a kill", folder, e);
    }
    return channel;
  }

  private static void removeAbandoned(Path parent, Path own) {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        if (isAbandoned(folder, own)) {
          remove(folder);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.warn("Cannot look for abandoned folders in {}", parent, e);
    }
  }

  private static boolean isAbandoned(Path folder, Path own) {
    // To close a second channel on one of this process's locks would release it.
    if (folder.getFileName().toString().startsWith(OWN_PREFIX)
        || !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try {
      if (!Files.getOwner(folder).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
        return channel.tryLock() != null;
      }
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** After an interrupt the command may still be adding and removing files. */
  private static void remove(Path folder) {
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && Files.exists(folder); attempt++) {
      try {
        PathUtils.deleteDirectory(folder);
      } catch (IOException | UncheckedIOException e) {
        LOG.warn("Cannot remove {}", folder, e);
      }
    }
  }
}
