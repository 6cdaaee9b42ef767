package io.secstream.cli.internal.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.cli.internal.web.WebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@code /health} and {@code /metrics} over plain HTTP. */
public final class MonitorServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MonitorServer.class);
  private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");
  private static final String TEXT = "text/plain; charset=utf-8";

  /** However often it is asked, the servers behind it are asked no more often than this. */
  private static final Duration FRESH = Duration.ofSeconds(1);

  private final Supplier<Sample> sampler;
  private final WebServer server;

  private @Nullable Sample last;
  private long sampledNanos;

  public MonitorServer(InetSocketAddress address, Supplier<Sample> sampler) {
    this.sampler = sampler;
    server = new WebServer(address, "--serve", this::answer);
  }

  /** Reads {@code [HOST:]PORT}. Without a host it is on loopback. */
  public static InetSocketAddress parseAddress(String text) {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw new UsageException("--serve takes PORT or HOST:PORT, as in 9464");
    }
    int port = Integer.parseInt(parts.group(2));
    return parts.group(1) == null
        ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
        : new InetSocketAddress(parts.group(1), port);
  }

  /** Says where it serves. */
  public String announcement() {
    return "Serving /health and /metrics at " + server.origin();
  }

  @Override
  public void close() {
    server.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" ->
            WebServer.send(
                exchange,
                200,
                PrometheusTextFormatWriter.CONTENT_TYPE,
                sample().toPrometheusText());
        case "/health" -> {
          List<String> problems = sample().problems();
          say(
              exchange,
              problems.isEmpty() ? 200 : 503,
              problems.isEmpty() ? "ok" : String.join("\n", problems));
        }
        default -> say(exchange, 404, "there are only /health and /metrics");
      }
    } catch (RuntimeException e) {
      LOG.error("A sample failed", e);
      say(exchange, 500, "no sample could be taken; 'secstream status' says why");
    }
  }

  private synchronized Sample sample() {
    if (last == null || System.nanoTime() - sampledNanos > FRESH.toNanos()) {
      last = sampler.get();
      sampledNanos = System.nanoTime();
    }
    return last;
  }

  private static void say(HttpExchange exchange, int status, String text) throws IOException {
    WebServer.send(exchange, status, TEXT, (text + "\n").getBytes(UTF_8));
  }
}
