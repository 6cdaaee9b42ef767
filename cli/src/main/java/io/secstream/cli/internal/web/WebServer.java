package io.secstream.cli.internal.web;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A small server of plain HTTP. */
public final class WebServer implements AutoCloseable {
  private final HttpServer server;

  /** A caller that falls silent within its request holds a thread. */
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** {@code option} is the one that chose the address. */
  public WebServer(InetSocketAddress address, String option, HttpHandler handler) {
    // In seconds. The JDK's server has no other way to be told, and would wait for ever.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new UsageException(
          "cannot listen on %s:%s (%s); give %s another address"
              .formatted(address.getHostString(), address.getPort(), e.getMessage(), option));
    }
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handler.handle(exchange);
          }
        });
    server.start();
  }

  public static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    boolean bare = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
    if (!type.isEmpty()) {
      exchange.getResponseHeaders().set("Content-Type", type);
    }
    exchange.sendResponseHeaders(status, bare ? -1 : body.length);
    if (!bare) {
      exchange.getResponseBody().write(body);
    }
  }

  /** As in {@code http://127.0.0.1:9464}. */
  public String origin() {
    InetSocketAddress address = server.getAddress();
    String host = address.getAddress().getHostAddress();
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
