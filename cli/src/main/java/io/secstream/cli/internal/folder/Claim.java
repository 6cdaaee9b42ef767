package io.secstream.cli.internal.folder;

import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A locked file that says that a run is using its folder. Even a killed run lets go of it. */
public final class Claim implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Claim.class);

  private final Path file;
  private final FileChannel channel;
  private final ProcessEnd.Registration atEnd;

  private Claim(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
    this.atEnd = ProcessEnd.register(this::release);
  }

  /** Makes the folder that an option names, and refuses it if another run is using it. */
  public static Claim of(Path folder, String option) {
    Folders.create(folder, option);
    try {
      return tryOn(folder.resolve(".secstream" + option + ".lock"))
          .orElseThrow(
              () ->
                  new UsageException(
                      "another run is writing to %s; wait for it, or give %s another folder"
                          .formatted(folder, option)));
    } catch (IOException e) {
      throw new UsageException(
          "cannot write to %s: %s; give %s another folder"
              .formatted(folder, Folders.reason(e), option));
    }
  }

  /** Empty if another run holds the file. */
  private static Optional<Claim> tryOn(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (isHeld(channel)) {
      channel.close();
      return Optional.empty();
    }
    return Optional.of(new Claim(file, channel));
  }

  @Override
  public void close() {
    release();
    atEnd.close();
  }

  private void release() {
    try (channel) {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.warn("Cannot remove {}", file, e);
    }
  }

  private static boolean isHeld(FileChannel channel) {
    try {
      return channel.tryLock() == null;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (IOException e) {
      LOG.warn("This file system has no locks, so runs are not kept apart on it", e);
      return false;
    }
  }
}
