package io.secstream.cli.internal.run;

import io.secstream.cli.internal.console.UsageException;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.embedded.Logs;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where an embedded run keeps its files: {@code cloud} for all that the cloud stores, {@code
 * trusted} for keys. What is not to be kept is removed on close, and on an interrupt too.
 */
public final class Workspace implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);
  private static final List<String> TRUSTED_LOGGERS =
      List.of("io.secstream.runtime.internal.trusted", "io.secstream.cli", "io.secstream.compiler");

  private final Path scratch;
  private final Path root;
  private final Thread cleanUp = new Thread(this::stopAndRemove, "secstream-clean-up");
  private @Nullable EmbeddedCluster cluster;

  /** With a folder to {@code keep}, the tiers' files go there and stay. */
  public Workspace(@Nullable Path keep) {
    try {
      if (keep != null) {
        requireUnused(keep.resolve("cloud"));
        requireUnused(keep.resolve("trusted"));
      }
      scratch = Files.createTempDirectory("secstream-");
    } catch (IOException e) {
      throw new UsageException("cannot make a folder to work in: " + e);
    }
    root = keep == null ? scratch : keep;
    Runtime.getRuntime().addShutdownHook(cleanUp);
  }

  /** Private to the user, and always removed: plaintext is sorted here. */
  public Path scratch() {
    return scratch;
  }

  public Path cloud() {
    return root.resolve("cloud");
  }

  public Path trusted() {
    return root.resolve("trusted");
  }

  /** Starts Kafka and Storm. The trusted tier's log may quote plaintext, so it is a file apart. */
  public synchronized EmbeddedCluster startCluster(Path cloudLog, Path trustedLog) {
    try {
      Files.createDirectories(trusted());
      if (trusted().getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(trusted(), PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      throw new UsageException("cannot make the folder " + trusted() + ": " + e);
    }
    Logs.toFile(cloudLog);
    TRUSTED_LOGGERS.forEach(prefix -> Logs.toFile(prefix, trustedLog));
    cluster = EmbeddedCluster.start(cloud());
    return cluster;
  }

  /** Stops the cluster, which leaves its files complete. */
  public synchronized void stopCluster() {
    EmbeddedCluster running = cluster;
    cluster = null;
    if (running != null) {
      running.close();
    }
  }

  @Override
  public void close() {
    stopAndRemove();
    try {
      Runtime.getRuntime().removeShutdownHook(cleanUp);
    } catch (IllegalStateException e) {
      LOG.debug("The JVM is already ending", e);
    }
  }

  private synchronized void stopAndRemove() {
    try {
      stopCluster();
    } finally {
      try {
        if (Files.exists(scratch)) {
          PathUtils.deleteDirectory(scratch);
        }
      } catch (IOException e) {
        LOG.warn("Cannot remove {}", scratch, e);
      }
    }
  }

  private static void requireUnused(Path directory) throws IOException {
    if (Files.exists(directory)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
        if (entries.iterator().hasNext()) {
          throw new UsageException(
              directory + " holds an earlier run; remove it, or give --keep another folder");
        }
      }
    }
  }
}
