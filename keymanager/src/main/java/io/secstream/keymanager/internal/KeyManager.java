package io.secstream.keymanager.internal;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes an app's key sets, and gives each party just the keys that its part of the plan needs. */
public final class KeyManager {
  private static final int SECRET_BYTES = 32;

  private final SecureRandom random = new SecureRandom();
  private final Plan plan;
  private final KeySet.PaillierKeys paillierFromSeed;
  private final Pseudonyms pseudonyms = new Pseudonyms(SecretBytes.random(SECRET_BYTES));
  private final SecretBytes sealingKey = SecretBytes.random(AesGcm.KEY_BYTES);
  private final List<KeySet> keySets = new ArrayList<>();

  public KeyManager(Plan plan) {
    this.plan = plan;
    this.paillierFromSeed =
        (scheme, seed) ->
            scheme == Scheme.PAILLIER_SUBGROUP
                ? PaillierPrivateKey.deriveSubgroup(seed, scheme.paillierBits())
                : PaillierPrivateKey.derive(seed, scheme.paillierBits());
  }

  /** For tests, which may use short keys. */
  public KeyManager(Plan plan, Function<SecretBytes, PaillierPrivateKey> paillierFromSeed) {
    this.plan = plan;
    this.paillierFromSeed = (scheme, seed) -> paillierFromSeed.apply(seed);
  }

  /** Makes the key set of the group's next epoch; the first is epoch 1. */
  public synchronized KeySet newEpoch(String group) {
    int epoch = 1 + (int) keySets.stream().filter(keys -> keys.group().equals(group)).count();
    long id = Envelopes.NO_KEY_SET;
    while (id == Envelopes.NO_KEY_SET) {
      id = random.nextLong();
    }
    KeySet keySet =
        new KeySet(id, group, epoch, SecretBytes.random(SECRET_BYTES), paillierFromSeed);
    keySets.add(keySet);
    return keySet;
  }

  /** How many epochs have followed a group's first. */
  public synchronized long rotations() {
    return keySets.stream().filter(keySet -> keySet.epoch() > 1).count();
  }

  /** The bundle of a device that sends these streams. Its pseudonym is the same in every epoch. */
  public DeviceBundle forDevice(String name, List<String> streams, KeySet keySet) {
    requireOwn(keySet);
    List<DeviceContract> contracts = streams.stream().distinct().map(plan::contract).toList();
    ByteString pseudonym = pseudonyms.of(name);
    return new DeviceBundle(
        name, pseudonym, contracts, keySet.forDevice(families(contracts.stream()), pseudonym));
  }

  public PublicKeySet forCloud(KeySet keySet) {
    requireOwn(keySet);
    Set<KeyFamily> families = allFamilies();
    return keySet.forCloud(
        families, ConstantEncryptor.encryptAll(plan, keySet.forTrustedTier(families)));
  }

  public synchronized TrustedBundle forTrustedTier() {
    Set<KeyFamily> families = allFamilies();
    return new TrustedBundle(
        sealingKey, keySets.stream().map(keySet -> keySet.forTrustedTier(families)).toList());
  }

  /** The trusted tier could never open what was encrypted under another manager's key set. */
  private synchronized void requireOwn(KeySet keySet) {
    if (!keySets.contains(keySet)) {
      throw new IllegalArgumentException(keySet + " was made by another key manager");
    }
  }

  private Set<KeyFamily> allFamilies() {
    return families(plan.contracts().stream());
  }

  private static Set<KeyFamily> families(Stream<DeviceContract> contracts) {
    return contracts
        .flatMap(contract -> contract.keyFamilies().stream())
        .collect(Collectors.toSet());
  }
}
