package io.secstream.device.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** Keeps a second client out of a folder, until it is closed or the process ends. */
final class FolderLock implements Closeable {
  /** POSIX drops a process's lock when any channel to its file closes, so no second may open. */
  private static final Set<Path> HELD = new HashSet<>();

  private final Path folder;
  private final FileChannel file;

  private FolderLock(Path folder, FileChannel file) {
    this.folder = folder;
    this.file = file;
  }

  static FolderLock take(Path folder) throws IOException {
    Path real = folder.toRealPath();
    synchronized (HELD) {
      if (!HELD.contains(real)) {
        FileChannel file =
            FileChannel.open(
                real.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (locks(file)) {
          HELD.add(real);
          return new FolderLock(real, file);
        }
        file.close();
      }
    }
    throw new IOException("another client has " + folder + " open; close it first");
  }

  boolean isHeld() {
    return file.isOpen();
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      if (isHeld()) {
        HELD.remove(folder);
        file.close();
      }
    }
  }

  private static boolean locks(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
