package io.secstream.cli.internal.cluster;

import java.nio.file.Path;

/**
 * Where a local cluster keeps its files.
 *
 * @param config the configuration file that a start writes
 */
public record ClusterLayout(Path cloud, Path trusted, Path config) {
  public ClusterLayout {
    cloud = cloud.toAbsolutePath().normalize();
    trusted = trusted.toAbsolutePath().normalize();
    config = config.toAbsolutePath().normalize();
  }

  /** The folder that the configuration's {@code keys} paths lie in. */
  public Path keys() {
    return trusted.resolve("keys");
  }

  /** The trusted supervisor starts only what one of these keys has signed. */
  Path signers() {
    return keys().resolve("trusted").resolve("signers.pem");
  }

  Path folderOf(Daemon daemon) {
    return (daemon.isTrusted() ? trusted : cloud).resolve(daemon.toString());
  }

  Path logsOf(Daemon daemon) {
    return folderOf(daemon).resolve("logs");
  }

  /** What the process prints, which for a failure at its start is often all there is. */
  Path outputOf(Daemon daemon) {
    return logsOf(daemon).resolve(daemon + ".out");
  }

  Path confOf(Daemon daemon) {
    return folderOf(daemon).resolve("conf");
  }

  Path dataOf(Daemon daemon) {
    return folderOf(daemon).resolve("data");
  }

  /** Ports, passwords and process ids. */
  Path records() {
    return trusted.resolve("cluster");
  }
}
