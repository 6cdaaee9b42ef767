package io.secstream.cli.internal.cluster;

import java.nio.file.Path;

/**
 * Where a local cluster keeps its files, and what it runs.
 *
 * @param config the configuration file that a start writes
 * @param keyManager whether the cluster runs the key manager
 * @param guard whether the trusted supervisor starts only what a key in {@link #signers} has signed
 */
public record ClusterLayout(
    Path cloud, Path trusted, Path config, boolean keyManager, boolean guard) {
  public ClusterLayout {
    cloud = cloud.toAbsolutePath().normalize();
    trusted = trusted.toAbsolutePath().normalize();
    config = config.toAbsolutePath().normalize();
  }

  /** The folder that the configuration's {@code keys} paths lie in. */
  public Path keys() {
    return trusted.resolve("keys");
  }

  public Path signers() {
    return keys().resolve("trusted").resolve("signers.pem");
  }

  Path folderOf(Daemon daemon) {
    return (daemon.isTrusted() ? trusted : cloud).resolve(daemon.toString());
  }

  Path logsOf(Daemon daemon) {
    return folderOf(daemon).resolve("logs");
  }

  Path dataOf(Daemon daemon) {
    return folderOf(daemon).resolve("data");
  }

  /** Ports, passwords and process ids. */
  Path records() {
    return trusted.resolve("cluster");
  }
}
