package io.secstream.cli.internal.run;

import io.secstream.cli.internal.cluster.ClusterLayout;
import io.secstream.cli.internal.cluster.ProcessCluster;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.embedded.Logs;
import io.secstream.cli.internal.folder.Claim;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where an embedded run keeps its files: {@code cloud} for all that the cloud stores, {@code
 * trusted} for keys. What is not to be kept is removed on close, and on an interrupt too.
 */
public final class Workspace implements AutoCloseable {
  private static final String KEEP = "--keep";
  private static final List<String> TRUSTED_LOGGERS =
      List.of(
          "io.secstream.runtime.internal.trusted",
          "io.secstream.cli",
          "io.secstream.compiler",
          "io.secstream.keymanager",
          "io.secstream.protocol.internal.keys",
          "org.eclipse.jetty");

  private final @Nullable Path keep;
  private final ScratchFolder scratch;
  private final ProcessEnd.Registration atEnd;
  private @Nullable Claim claim;

  /** What stops each thing that runs, the last started first. */
  private final Deque<Runnable> stops = new ArrayDeque<>();

  /** With a folder to {@code keep}, the tiers' files go there and stay. */
  public Workspace(@Nullable Path keep) {
    this.keep = keep;
    if (keep != null) {
      requireUnused(keep);
    }
    scratch = new ScratchFolder();
    if (hasComma(scratch.path()) && hasComma(cloud())) {
      scratch.close();
      throw new UsageException(
          "Kafka cannot work in %s, since it splits paths at commas; set TMPDIR to another folder"
              .formatted(scratch.path().getParent()));
    }
    atEnd = ProcessEnd.register(this::stopCluster);
  }

  /** Private to the user, and always removed: plaintext is sorted here. */
  public Path scratch() {
    return scratch.path();
  }

  public Path cloud() {
    return root().resolve("cloud");
  }

  public Path trusted() {
    return root().resolve("trusted");
  }

  /** Starts Kafka and Storm. The trusted tier's log may quote plaintext, so it is a file apart. */
  public synchronized EmbeddedCluster startCluster(Path cloudLog, Path trustedLog) {
    claimFolders();
    Logs.toFile(cloudLog);
    TRUSTED_LOGGERS.forEach(prefix -> Logs.toFile(prefix, trustedLog));
    EmbeddedCluster cluster = EmbeddedCluster.start(hasComma(cloud()) ? linkToCloud() : cloud());
    stops.push(cluster::close);
    return cluster;
  }

  /** As {@link #startCluster}, with a key manager. */
  synchronized Site startEmbedded(Path cloudLog, Path trustedLog, @Nullable URI redis) {
    Site site = Site.embedded(startCluster(cloudLog, trustedLog), trusted(), redis);
    stops.push(site::close);
    return site;
  }

  /**
   * Starts all that {@code cluster up} does, but for history. This process is on the trusted side.
   */
  Site startProcesses(Path trustedLog, Consumer<String> warnings) {
    ProcessCluster cluster;
    synchronized (this) {
      claimFolders();
      Logs.toFile(trustedLog);
      cluster =
          new ProcessCluster(
              new ClusterLayout(cloud(), trusted(), trusted().resolve("cluster.yaml")));
      stops.push(cluster::down);
    }
    cluster.upWithoutHistory(warnings);
    Site site = Site.standing(cluster.config());
    synchronized (this) {
      stops.push(site::close);
    }
    return site;
  }

  private void claimFolders() {
    if (ProcessEnd.isUnderWay()) {
      throw new RunFailedException("the run was interrupted");
    }
    if (keep != null && claim == null) {
      claim = Claim.of(keep, KEEP);
      // Another run may have come and gone while this one read its input.
      requireUnused(keep);
    }
    try {
      Files.createDirectories(trusted());
      if (trusted().getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(trusted(), PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      throw new UsageException("cannot make the folder " + trusted() + ": " + Folders.reason(e));
    }
  }

  /** Stops the cluster, which leaves its files complete. */
  public synchronized void stopCluster() {
    if (!stops.isEmpty()) {
      try {
        stops.pop().run();
      } finally {
        stopCluster();
      }
    }
  }

  @Override
  public synchronized void close() {
    try (scratch;
        atEnd;
        Claim held = claim) {
      stopCluster();
    }
  }

  /** Kafka would take a path with a comma for two folders, and write to both. */
  private static boolean hasComma(Path path) {
    return path.toAbsolutePath().toString().contains(",");
  }

  private Path linkToCloud() {
    try {
      Path link = Files.createTempDirectory(scratch(), "link-").resolve("cloud");
      return Files.createSymbolicLink(link, Files.createDirectories(cloud()).toAbsolutePath());
    } catch (IOException e) {
      throw new UsageException(
          "cannot link to %s: %s; give --keep a path without a comma"
              .formatted(cloud(), Folders.reason(e)));
    }
  }

  private Path root() {
    return keep == null ? scratch() : keep;
  }

  private static void requireUnused(Path keep) {
    for (Path tier : List.of(keep.resolve("cloud"), keep.resolve("trusted"))) {
      Folders.requireWritable(tier, KEEP);
      try {
        if (Files.exists(tier) && !PathUtils.isEmptyDirectory(tier)) {
          throw new UsageException(
              tier + " holds an earlier run; remove it, or give --keep another folder");
        }
      } catch (IOException e) {
        throw new UsageException(
            "cannot read " + tier + ": " + Folders.reason(e) + "; give --keep another folder");
      }
    }
  }
}
