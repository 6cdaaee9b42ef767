package io.secstream.history.internal.service;

import static java.util.Objects.requireNonNullElse;

import io.secstream.history.internal.store.Database;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The history service on its network. Whoever opened the database and the intake closes them. */
public final class HistoryServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HistoryServer.class);
  private static final int THREADS = 32;
  private static final Duration IDLE = Duration.ofMinutes(2);
  private static final Duration BETWEEN_EXPIRIES = Duration.ofMinutes(1);

  /**
   * Where and how to serve.
   *
   * @param listen the address of the interface
   * @param port zero for any free one
   * @param signers a PEM file with the key manager's signing keys
   * @param certificate null for plain HTTP, which only loopback may have
   */
  public record Settings(
      String listen, int port, Path signers, @Nullable ServerCertificate certificate) {
    public Settings {
      if (certificate == null && !HistoryAddress.isLoopback(listen)) {
        throw Problem.INVALID.because(
            "the history service needs a certificate and a key to listen on " + listen);
      }
    }

    public static Settings onLoopback(Path signers) {
      return new Settings("127.0.0.1", 0, signers, null);
    }
  }

  private final HistoryService service;
  private final Server jetty;
  private final ServerConnector connector;
  private final Settings settings;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "secstream-history-retention");
            thread.setDaemon(true);
            return thread;
          });

  /** Returns once it takes calls. */
  public HistoryServer(Database database, Intake intake, Settings settings, Clock clock) {
    this.settings = settings;
    service = new HistoryService(database, intake, clock);
    QueuedThreadPool threads = new QueuedThreadPool(THREADS, 2);
    threads.setName("secstream-history");
    threads.setDaemon(true);
    jetty = new Server(threads);
    jetty.setHandler(new HistoryHandler(service, new Doorkeeper(settings.signers(), clock)));
    connector = connectorOf(jetty, settings);
    jetty.addConnector(connector);
    try {
      jetty.start();
    } catch (Exception e) {
      close();
      throw Problem.FAILED.because(
          "the history service cannot listen on %s, port %s: %s; check history.url and history.listen"
              .formatted(
                  settings.listen(),
                  settings.port(),
                  requireNonNullElse(e.getCause(), e).getMessage()),
          e);
    }
    var unused =
        timer.scheduleWithFixedDelay(
            this::expireQuietly, 0, BETWEEN_EXPIRIES.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** How this machine reaches it, if it listens on loopback. */
  public URI localUrl() {
    return URI.create(
        (settings.certificate() == null ? "http" : "https")
            + "://127.0.0.1:"
            + connector.getLocalPort());
  }

  /** Deletes what has outlasted its retention, as it does each minute by itself. */
  public void expire() {
    service.expire();
  }

  /** Returns when it has been closed. */
  public void join() throws InterruptedException {
    jetty.join();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    try {
      jetty.stop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Exception e) {
      LOG.warn("The history service did not stop cleanly", e);
    }
  }

  private void expireQuietly() {
    try {
      expire();
    } catch (RuntimeException e) {
      LOG.warn("Entries past their retention are not deleted yet", e);
    }
  }

  private static ServerConnector connectorOf(Server jetty, Settings settings) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    SslContextFactory.Server tls = null;
    if (settings.certificate() != null) {
      http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
      tls = new SslContextFactory.Server();
      tls.setSslContext(settings.certificate().context());
      tls.setIncludeProtocols("TLSv1.3", "TLSv1.2");
    }
    ServerConnector connector = new ServerConnector(jetty, tls, new HttpConnectionFactory(http));
    connector.setHost(settings.listen());
    connector.setPort(settings.port());
    connector.setIdleTimeout(IDLE.toMillis());
    return connector;
  }
}
