package io.secstream.history.internal.keys;

import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.HistoryKeyReply;
import io.secstream.protocol.internal.wire.HistoryKeyRequest;
import io.secstream.protocol.internal.wire.HistoryReply;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.Part;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An app's owner, who gets passes and keys from the key manager. Only a trusted host gets the keys.
 * Not thread-safe.
 */
public final class Owner implements HistoryKeys {
  private final KeyCalls keyManager;
  private final AppRequest request;
  private final HistoryClient service;
  private final Map<Part, ReadingKeys> readingKeys = new HashMap<>();
  private final Map<Long, ResultKey> resultKeys = new HashMap<>();
  private HistoryReply known;

  public Owner(KeyCalls keyManager, String app, HistoryAddress address) {
    this.keyManager = keyManager;
    AppRequest named = AppRequest.newBuilder().setApp(app).build();
    this.request = named;
    this.known = keyManager.call(Route.HISTORY, named);
    this.service =
        new HistoryClient(address, () -> keyManager.call(Route.HISTORY, named).getPass());
  }

  public HistoryClient service() {
    return service;
  }

  /** What the key manager said last. */
  public HistoryReply known() {
    return known;
  }

  /** Asks the key manager again. */
  public HistoryReply refresh() {
    known = keyManager.call(Route.HISTORY, request);
    return known;
  }

  @Override
  public List<KeptContract> contracts() {
    return known.getContractsList();
  }

  @Override
  public Optional<ZoneId> zone() {
    return Optional.of(ZoneId.of(known.getTimezone()));
  }

  @Override
  public ReadingKeys ofReadings(Part part) {
    return readingKeys.computeIfAbsent(
        part,
        absent -> {
          TrustedBundle bundle =
              TrustedBundle.parse(SecretBytes.copyOf(keyOf(part).getSecret().toByteArray()));
          return new ReadingKeys(contractOf(part), bundle, part.getKey());
        });
  }

  @Override
  public ResultKey ofResults(Part part) {
    return resultKeys.computeIfAbsent(
        part.getKey(),
        absent ->
            ResultKey.ofOwner(
                AfghPrivateKey.parse(SecretBytes.copyOf(keyOf(part).getSecret().toByteArray()))));
  }

  /**
   * The part that takes this one's entries under another key. Its public keys are the key manager's
   * word.
   */
  public Part under(long key, Part part) {
    Part next = part.toBuilder().setKey(key).setRekeyed(part.hasReadings()).build();
    return next.toBuilder().setPublicKeys(keyOf(next).getPublicKeys()).build();
  }

  private KeptContract contractOf(Part part) {
    long id = part.getReadings().getContract().getId();
    return withId(id, known)
        .or(() -> withId(id, refresh()))
        .orElseThrow(
            () ->
                Problem.FAILED.because(
                    "'%s' has readings of an earlier app of this name, which the key manager does not know; delete them with 'secstream history drop'"
                        .formatted(part.getShelf())));
  }

  private static Optional<KeptContract> withId(long id, HistoryReply reply) {
    return reply.getContractsList().stream()
        .filter(kept -> kept.getContract().getId() == id)
        .findFirst();
  }

  private HistoryKeyReply keyOf(Part part) {
    return keyManager.call(
        Route.HISTORY_KEY,
        HistoryKeyRequest.newBuilder()
            .setApp(known.getApp())
            .setKey(part.getKey())
            .setRekeyed(part.getRekeyed())
            .setContract(part.getReadings().getContract().getId())
            .build());
  }
}
