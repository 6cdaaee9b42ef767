package io.secstream.cli.internal.device;

import io.secstream.cli.internal.embedded.EmbeddedKafka;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.utils.Utils;

/**
 * The network between a device and a test's broker: a loopback relay that can go down or lose the
 * broker's answers, and that keeps its address when the broker restarts on another port.
 */
public final class Link implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int DOWN = 0;

  private final ServerSocket entrance = new ServerSocket(0, 50, LOOPBACK);
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private int brokerPort = DOWN;
  private volatile boolean losingAnswers;

  /** It is down at first. */
  public Link() throws IOException {
    inBackground(this::acceptAll);
  }

  public String address() {
    return Utils.formatAddress(LOOPBACK.getHostAddress(), entrance.getLocalPort());
  }

  public synchronized void connect(EmbeddedKafka kafka) throws IOException {
    cut();
    brokerPort = Utils.getPort(kafka.bootstrapServers());
  }

  /** Requests still reach the broker. */
  public void loseAnswers() {
    losingAnswers = true;
  }

  public synchronized void cut() throws IOException {
    brokerPort = DOWN;
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
    losingAnswers = false;
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    cut();
  }

  private void acceptAll() {
    while (!entrance.isClosed()) {
      try {
        join(entrance.accept());
      } catch (IOException e) {
        // The link has been closed, or the broker is away; the device will call again.
      }
    }
  }

  private synchronized void join(Socket device) throws IOException {
    sockets.add(device);
    int port = brokerPort;
    if (port == DOWN) {
      device.close();
      return;
    }
    Socket broker = new Socket(LOOPBACK, port);
    sockets.add(broker);
    inBackground(() -> relay(device, broker, request -> request));
    inBackground(
        () -> relay(broker, device, answer -> losingAnswers ? null : readdressed(answer, port)));
  }

  /** The broker names its own address in its answers, which would lead the device past the link. */
  private byte[] readdressed(byte[] answer, int port) {
    return new String(answer, StandardCharsets.ISO_8859_1)
        .replace(onTheWire(port), onTheWire(entrance.getLocalPort()))
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  private static String onTheWire(int port) {
    return LOOPBACK.getHostAddress() + "\0\0" + (char) (port >> 8) + (char) (port & 0xff);
  }

  /** Passes on Kafka's messages, each of which follows its length. Null drops one. */
  private static void relay(Socket from, Socket to, UnaryOperator<byte[]> change) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      var in = new DataInputStream(from.getInputStream());
      var out = new DataOutputStream(new BufferedOutputStream(to.getOutputStream()));
      while (true) {
        byte[] message = new byte[in.readInt()];
        in.readFully(message);
        byte[] changed = change.apply(message);
        if (changed != null) {
          out.writeInt(changed.length);
          out.write(changed);
          out.flush();
        }
      }
    } catch (IOException e) {
      // One end has hung up, and closing the sockets tells the other.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "link");
    thread.setDaemon(true);
    thread.start();
  }
}
