package io.secstream.cli.internal.cluster;

import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;

/** A local cluster's ports and passwords. They last, since submitted apps hold them. */
final class Endpoints {
  static final String HOST = "127.0.0.1";

  // Below the ports of outgoing connections, one of which could take a stopped daemon's.
  private static final int FIRST_PORT = 20_000;
  private static final int PORT_LIMIT = 32_768;

  private static final int PASSWORD_BYTES = 24;
  private static final int CONNECT_MILLIS = 1000;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path file;
  private final Properties values = new Properties();

  Endpoints(ClusterLayout layout) throws IOException {
    file = layout.records().resolve("endpoints.properties");
    if (Files.exists(file)) {
      values.load(new StringReader(Files.readString(file)));
    }
  }

  /** Whether a start has ever included this daemon. */
  boolean has(Daemon daemon) {
    return values.containsKey(key(daemon, 0));
  }

  int port(Daemon daemon) {
    return ports(daemon).get(0);
  }

  List<Integer> ports(Daemon daemon) {
    return IntStream.range(0, daemon.portCount())
        .mapToObj(index -> Integer.valueOf(values.getProperty(key(daemon, index))))
        .toList();
  }

  String kafkaAddress() {
    return HOST + ":" + port(Daemon.KAFKA);
  }

  String historyUrl() {
    return "http://" + HOST + ":" + port(Daemon.HISTORY);
  }

  String password(Daemon daemon) {
    return (String) values.computeIfAbsent(daemon + ".password", unused -> newPassword());
  }

  /** Gives a stopped daemon its ports, and returns whether another program had taken an old one. */
  boolean assign(Daemon daemon) {
    boolean moved = false;
    for (int index = 0; index < daemon.portCount(); index++) {
      String old = values.getProperty(key(daemon, index));
      if (old == null || !isFree(Integer.parseInt(old))) {
        moved |= old != null;
        values.setProperty(key(daemon, index), String.valueOf(freePort()));
      }
    }
    return moved;
  }

  void save() throws IOException {
    var text = new StringWriter();
    values.store(text, null);
    PrivateFiles.writeText(file, text.toString());
  }

  static boolean accepts(int port) {
    try (var socket = new Socket()) {
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), CONNECT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  static boolean isFree(int port) {
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private int freePort() {
    return RANDOM
        .ints(PORT_LIMIT - FIRST_PORT, FIRST_PORT, PORT_LIMIT)
        .filter(port -> !values.containsValue(String.valueOf(port)) && isFree(port))
        .findFirst()
        .orElseThrow(() -> new ClusterException("no port on " + HOST + " is free"));
  }

  private static String key(Daemon daemon, int index) {
    return daemon + ".port." + index;
  }

  private static String newPassword() {
    byte[] bytes = new byte[PASSWORD_BYTES];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
