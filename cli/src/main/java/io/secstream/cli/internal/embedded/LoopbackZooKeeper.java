package io.secstream.cli.internal.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.shade.org.apache.zookeeper.server.persistence.FileTxnLog;

/** Storm's ZooKeeper on a free loopback port; LocalCluster's own listens on every interface. */
final class LoopbackZooKeeper implements AutoCloseable {
  /**
   * No pause of the JVM should end a session. The clients' arithmetic overflows soon after this.
   */
  static final Duration SESSION_TIMEOUT = Duration.ofHours(5);

  private static final int TICK_MILLIS = 250;
  private static final int UNLIMITED_CONNECTIONS = 0;

  private final ZooKeeperServer server;
  private final NIOServerCnxnFactory connections;

  LoopbackZooKeeper(Path directory) throws IOException, InterruptedException {
    // Nothing here outlives the process, so it needs neither syncs nor a 64 MiB log file.
    System.setProperty("zookeeper.forceSync", "no");
    FileTxnLog.setPreallocSize(64 * 1024);
    server = new ZooKeeperServer(directory.toFile(), directory.toFile(), TICK_MILLIS);
    server.setMaxSessionTimeout(Math.toIntExact(SESSION_TIMEOUT.toMillis()));
    // This class, once loaded, would swallow the uncaught exceptions of every thread in the JVM.
    Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
    connections = new NIOServerCnxnFactory();
    Thread.setDefaultUncaughtExceptionHandler(handler);
    connections.configure(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), UNLIMITED_CONNECTIONS);
    connections.startup(server);
  }

  String host() {
    return connections.getLocalAddress().getAddress().getHostAddress();
  }

  int port() {
    return connections.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    connections.shutdown();
    server.getTxnLogFactory().close();
  }
}
