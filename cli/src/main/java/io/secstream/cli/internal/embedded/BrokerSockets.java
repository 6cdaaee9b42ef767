package io.secstream.cli.internal.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.apache.kafka.server.ServerSocketFactory;

/**
 * Two loopback sockets that the system numbers and Kafka takes over. Picking free numbers for Kafka
 * to bind would race with other runs, and a controller that loses that race halts the JVM.
 */
final class BrokerSockets implements ServerSocketFactory, AutoCloseable {
  private final ServerSocketChannel broker;
  private final ServerSocketChannel controller;

  /** The system chooses a port that is given as 0. */
  BrokerSockets(int brokerPort, int controllerPort) throws IOException {
    broker = bind(brokerPort);
    controller = bind(controllerPort);
  }

  InetSocketAddress broker() {
    return (InetSocketAddress) broker.socket().getLocalSocketAddress();
  }

  InetSocketAddress controller() {
    return (InetSocketAddress) controller.socket().getLocalSocketAddress();
  }

  @Override
  public ServerSocketChannel openServerSocket(
      String listener, InetSocketAddress address, int backlog, int receiveBufferBytes) {
    return listener.equals(BrokerSettings.CONTROLLER_LISTENER) ? controller : broker;
  }

  /** Needed only if Kafka fails before it has taken them over. */
  @Override
  public void close() throws IOException {
    try (broker) {
      controller.close();
    }
  }

  private static ServerSocketChannel bind(int port) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open();
    channel.configureBlocking(false);
    return channel.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }
}
