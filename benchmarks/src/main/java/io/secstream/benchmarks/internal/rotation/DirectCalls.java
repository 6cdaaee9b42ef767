package io.secstream.benchmarks.internal.rotation;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.secstream.cli.internal.keys.KafkaCloud;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.keymanager.internal.service.Caller;
import io.secstream.keymanager.internal.service.KeyService;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.LocalMasterKey;
import io.secstream.keymanager.internal.store.MasterKey;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.client.TokenText;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Certificates;
import io.secstream.protocol.internal.wire.EnrolRequest;
import io.secstream.protocol.internal.wire.EnrolmentToken;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Calls the key manager's endpoints without a network, on a real store and a real Kafka. All
 * devices have one public key, and each shows its certificate once.
 */
final class DirectCalls implements KeyCalls {
  /** As often as the server does it. */
  private static final Duration UPKEEP = Duration.ofMillis(500);

  private static final Caller OPERATOR =
      new Caller(Role.OPERATOR, "", "owner", "", /* shouldRenew= */ false);

  private final ByteString publicKey =
      ByteString.copyFrom(Tls.newKeyPair().getPublic().getEncoded());
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final KafkaCloud cloud;
  private final KeyStore store;
  private final KeyService service;

  DirectCalls(Path folder, KafkaAccess kafka) {
    // Tokens name a server, though none listens.
    URI url = KeyServer.Settings.onLoopback(0).url();
    MasterKey master = LocalMasterKey.ofText(LocalMasterKey.randomText()).orElseThrow();
    StoreFolder files = new StoreFolder(folder.resolve("store"));
    files.create(
        master,
        new StoreFolder.FirstCallers(
            url,
            new IdentityFolder(folder.resolve("operator")),
            new IdentityFolder(folder.resolve("trusted"))));
    cloud = new KafkaCloud(kafka);
    store = files.open(master);
    service = new KeyService(store, cloud, url, StoreFolder.CERTIFICATE_LIFETIME, () -> {});
    service.catchUp();
    var unused =
        timer.scheduleWithFixedDelay(service::keepUp, 0, UPKEEP.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public <Q extends MessageLite, A extends MessageLite> A asOperator(Route<Q, A> route, Q request) {
    return call(OPERATOR, route, request);
  }

  @Override
  public Device enrol(String name, String tokenText) {
    EnrolmentToken token = TokenText.read(tokenText);
    EnrolRequest request =
        EnrolRequest.newBuilder()
            .setCredential(token.getCredential())
            .setSecret(token.getSecret())
            .setPublicKey(publicKey)
            .build();
    Caller device =
        service.authorize(Route.BUNDLE, certificateIn(call(Caller.STRANGER, Route.ENROL, request)));
    return bundleRequest -> call(device, Route.BUNDLE, bundleRequest);
  }

  /** Waiting for the timer would add the same time to a small fleet as to a large one. */
  @Override
  public void awaitUpkeep() {
    service.keepUp();
  }

  @Override
  public void close() {
    try (cloud;
        store) {
      timer.shutdown();
      timer.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private <Q extends MessageLite, A extends MessageLite> A call(
      Caller caller, Route<Q, A> route, Q request) {
    MessageLite answer =
        service
            .endpoint(route.path())
            .orElseThrow()
            .answering()
            .answer(caller, request.toByteArray(), null);
    try {
      return route.answer().parseFrom(answer.toByteArray());
    } catch (InvalidProtocolBufferException e) {
      throw new RunFailedException(
          "the key manager's answer to '" + route.name() + "' is unreadable", e);
    }
  }

  private static X509Certificate certificateIn(Certificates issued) {
    try {
      return Tls.certificate(issued.getCertificate().toByteArray());
    } catch (GeneralSecurityException e) {
      throw new RunFailedException("the key manager issued an unreadable certificate", e);
    }
  }
}
