package io.secstream.keymanager.internal.server;

import io.secstream.keymanager.internal.authority.Authority;
import io.secstream.keymanager.internal.service.Cloud;
import io.secstream.keymanager.internal.service.ConsolePages;
import io.secstream.keymanager.internal.service.KeyService;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The key manager behind mutual TLS. It renews its own certificate, and owns the store. */
public final class KeyServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KeyServer.class);

  private static final int HTTPS_PORT = 443;
  private static final int THREADS = 64;
  private static final int BACKLOG = 1024;
  private static final Duration IDLE = Duration.ofSeconds(75);
  private static final Duration UPKEEP = Duration.ofMillis(500);
  private static final Duration HISTORY_UPKEEP = Duration.ofSeconds(2);
  private static final Duration STOPPING = Duration.ofSeconds(5);

  /**
   * Where and how to serve.
   *
   * @param url as callers write it; with port 0, any free one
   * @param listen the address of the interface
   * @param history where the history service is; null if there is none to call
   */
  public record Settings(
      URI url, String listen, Duration certificateLifetime, @Nullable HistoryAddress history) {
    public Settings(URI url, String listen, Duration certificateLifetime) {
      this(url, listen, certificateLifetime, null);
    }

    public Settings withHistory(@Nullable HistoryAddress address) {
      return new Settings(url, listen, certificateLifetime, address);
    }

    public static Settings onLoopback(int port) {
      return new Settings(
          URI.create("https://127.0.0.1:" + port), "127.0.0.1", StoreFolder.CERTIFICATE_LIFETIME);
    }
  }

  private final KeyStore store;
  private final Settings settings;
  private final SslContextFactory.Server tls = new SslContextFactory.Server();
  private final Server jetty;
  private final ScheduledExecutorService timers =
      Executors.newScheduledThreadPool(3, KeyServer::upkeepThread);
  private final URI url;
  private Instant renewal = Instant.MIN;

  private KeyServer(KeyStore store, Settings settings) throws IOException, URISyntaxException {
    this.store = store;
    this.settings = settings;
    QueuedThreadPool threads = new QueuedThreadPool(THREADS, 2);
    threads.setName("secstream-keys");
    threads.setDaemon(true);
    jetty = new Server(threads);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
    // Not needed by TLS itself, since a device that enrols has none yet.
    tls.setWantClientAuth(true);
    tls.setIncludeProtocols("TLSv1.3", "TLSv1.2");
    tls.setRenegotiationAllowed(false);
    ServerConnector connector =
        new ServerConnector(
            jetty,
            1,
            1,
            new SslConnectionFactory(tls, HttpVersion.HTTP_1_1.asString()),
            new HttpConnectionFactory(http));
    connector.setHost(settings.listen());
    connector.setPort(settings.url().getPort() < 0 ? HTTPS_PORT : settings.url().getPort());
    connector.setAcceptQueueSize(BACKLOG);
    connector.setIdleTimeout(IDLE.toMillis());
    jetty.addConnector(connector);
    connector.open();
    url =
        new URI(
            "https", null, settings.url().getHost(), connector.getLocalPort(), null, null, null);
  }

  /** Returns once it takes calls. If it cannot, it closes the store. */
  public static KeyServer start(KeyStore store, Cloud cloud, Settings settings) {
    return start(store, cloud, settings, ConsolePages.NONE);
  }

  /** The same, with a console for operators. */
  public static KeyServer start(
      KeyStore store, Cloud cloud, Settings settings, ConsolePages console) {
    KeyServer server = null;
    try {
      server = new KeyServer(store, settings);
      server.serve(cloud, console);
      return server;
    } catch (Exception e) {
      if (server == null) {
        store.close();
      } else {
        server.close();
      }
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw KeyServiceException.Reason.FAILED.because(
          "the key manager cannot serve %s on %s: %s; check keys.url and keys.listen"
              .formatted(settings.url(), settings.listen(), cause.getMessage()),
          e);
    }
  }

  public URI url() {
    return url;
  }

  /** Returns when the server has been closed. */
  public void join() throws InterruptedException {
    jetty.join();
  }

  @Override
  public void close() {
    timers.shutdownNow();
    try (store) {
      jetty.stop();
      timers.awaitTermination(STOPPING.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Exception e) {
      LOG.warn("The key manager did not stop cleanly", e);
    }
  }

  private void serve(Cloud cloud, ConsolePages console) throws Exception {
    KeyService service =
        new KeyService(
            store,
            cloud,
            url,
            settings.certificateLifetime(),
            this::renewCertificate,
            settings.history());
    service.serve(console);
    service.catchUp();
    tls.setSslContext(newContext());
    jetty.setHandler(new CallHandler(service));
    jetty.start();
    repeat(service::keepUp, UPKEEP);
    repeat(service::keepHistoryUp, HISTORY_UPKEEP);
    repeat(this::renewCertificateIfDue, UPKEEP);
  }

  private void repeat(Runnable job, Duration pause) {
    Runnable lasting =
        () -> {
          try {
            job.run();
          } catch (RuntimeException | Error e) {
            LOG.debug("Upkeep failed, and is tried again", e);
          }
        };
    var unused = timers.scheduleWithFixedDelay(lasting, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  private synchronized void renewCertificateIfDue() {
    if (store.nowMillis() >= renewal.toEpochMilli()) {
      renewCertificate();
    }
  }

  private synchronized void renewCertificate() {
    SSLContext next = newContext();
    try {
      tls.reload(factory -> factory.setSslContext(next));
    } catch (Exception e) {
      throw new IllegalStateException("the server's certificate cannot be renewed", e);
    }
  }

  private synchronized SSLContext newContext() {
    Instant now = Instant.ofEpochMilli(store.nowMillis());
    Set<String> hosts = new TreeSet<>(List.of("localhost", "127.0.0.1"));
    hosts.add(url.getHost().replaceAll("[\\[\\]]", ""));
    SSLContext context =
        Authority.of(store.call(store::settings))
            .serverContext(hosts, now, now.plus(settings.certificateLifetime()));
    renewal = now.plus(settings.certificateLifetime().dividedBy(2));
    return context;
  }

  private static Thread upkeepThread(Runnable work) {
    Thread thread = new Thread(work, "secstream-keys-upkeep");
    thread.setDaemon(true);
    return thread;
  }
}
