package io.secstream.benchmarks.internal.crypto;

import static io.secstream.benchmarks.internal.crypto.Inputs.KEY_BITS;
import static io.secstream.benchmarks.internal.crypto.Inputs.SEED;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.EcElGamalAdder;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.PaillierPacker;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.evaluate.SaheSum;
import io.secstream.crypto.key.EcElGamalDecryptor;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheDecryptor;
import io.secstream.crypto.key.SaheEncryptor;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Paillier, SAHE and EC-ElGamal. */
final class AdditiveContests {
  static final int SLOT_BITS = 64;
  static final int SLOTS = 4;
  static final int EC_TERMS = 1000;

  private AdditiveContests() {}

  static Contest textbook(int batch) {
    PaillierPrivateKey key = PaillierPrivateKey.derive(SEED, KEY_BITS);
    return contestOf(key, new TextbookPaillier(key), batch, true);
  }

  static Contest paillier(Backend backend, int batch) {
    PaillierPrivateKey key = PaillierPrivateKey.derive(SEED, KEY_BITS);
    return contestOf(key, new SecStreamPaillier(key, backend), batch, true);
  }

  static Contest paillier3072(Backend backend, int batch) {
    PaillierPrivateKey key = PaillierPrivateKey.derive(SEED, 3072);
    return contestOf(key, new SecStreamPaillier(key, backend), batch, false);
  }

  static Contest subgroup(Backend backend, int batch) {
    PaillierPrivateKey key = PaillierPrivateKey.deriveSubgroup(SEED, KEY_BITS);
    return contestOf(key, new SecStreamPaillier(key, backend), batch, false);
  }

  /** Post-encryption packing, for each ciphertext that goes in. */
  static Contest packed(Backend backend, int batch) {
    PaillierPrivateKey key = PaillierPrivateKey.derive(SEED, KEY_BITS);
    List<BigInteger> values = Inputs.ints(SLOTS);
    List<byte[]> items = new PaillierEncryptor(key.publicKey(), backend).encrypt(values);
    PaillierPacker packer = new PaillierPacker(key.publicKey(), backend);
    byte[] pack = packer.pack(List.of(items), SLOT_BITS).get(0);
    BigInteger expected =
        Inputs.sum(
            IntStream.range(0, SLOTS)
                .mapToObj(i -> values.get(i).shiftLeft(i * SLOT_BITS))
                .toList());
    Contest.require("pack", new PaillierDecryptor(key, backend).decrypt(pack).equals(expected));
    List<List<byte[]>> packs = Collections.nCopies(batch, items);
    return new Contest(pack.length)
        .with("pack", batch * SLOTS, () -> packer.pack(packs, SLOT_BITS));
  }

  static Contest sahe(int batch) {
    MaskKey key = MaskKey.derive(SEED);
    SaheParameters parameters = SaheParameters.of(key.id(), Long.SIZE - 1);
    SaheEncryptor encryptor = new SaheEncryptor(key.forSender(new byte[16]), parameters);
    SaheDecryptor decryptor = new SaheDecryptor(key, parameters);
    List<BigInteger> numbers = Inputs.ints(batch);
    long[] values = numbers.stream().mapToLong(BigInteger::longValueExact).toArray();
    long firstId = encryptor.nextId();
    byte[] masked = encryptor.mask(values);
    Supplier<byte[]> add =
        () -> {
          SaheSum sum = new SaheSum(parameters);
          for (int i = 0; i < batch; i++) {
            sum.add(encryptor.series(), firstId + i, masked, i * parameters.valueBytes());
          }
          return sum.read();
        };
    Contest.require("add", decryptor.decrypt(add.get()).equals(Inputs.sum(numbers)));
    List<byte[]> whole = numbers.stream().map(encryptor::encrypt).toList();
    return new Contest(parameters.valueBytes())
        .with("encrypt", batch, () -> encryptor.mask(values))
        .each("encrypt_singly", numbers, encryptor::encrypt)
        .with("add", batch, add)
        .each("decrypt", whole, decryptor::decrypt);
  }

  static Contest ecElGamal(int batch) {
    EcElGamalPrivateKey key = EcElGamalPrivateKey.derive(SEED);
    EcElGamalParameters parameters = EcElGamalParameters.of(Integer.SIZE, EC_TERMS);
    EcElGamalEncryptor encryptor = new EcElGamalEncryptor(key.publicKey(), parameters);
    EcElGamalAdder adder = new EcElGamalAdder(key.publicKey(), parameters);
    EcElGamalDecryptor decryptor = new EcElGamalDecryptor(key, parameters);
    List<BigInteger> numbers = Inputs.ints(batch);
    List<byte[]> ciphertexts = encryptor.encrypt(numbers);
    Supplier<byte[]> add =
        () -> {
          EcElGamalAdder.Sum sum = adder.newSum();
          ciphertexts.forEach(ciphertext -> sum.add(ciphertext, 0));
          return sum.read();
        };
    Contest.require("add", decryptor.decrypt(add.get(), batch).equals(Inputs.sum(numbers)));
    return new Contest(parameters.ciphertextBytes())
        .with("encrypt", batch, () -> encryptor.encrypt(numbers))
        .with("add", batch, add)
        .each("decrypt", ciphertexts, ciphertext -> decryptor.decrypt(ciphertext, 1));
  }

  private static Contest contestOf(
      PaillierPrivateKey key, Paillier paillier, int batch, boolean scattered) {
    Workload workload = new Workload(key, batch);
    workload.verify(paillier);
    int additions = Workload.additions(batch);
    Contest contest =
        new Contest(key.publicKey().ciphertextBytes())
            .with("encrypt", batch, () -> paillier.encrypt(workload.plaintexts))
            .with("add", additions, () -> paillier.add(workload.stream, 1));
    if (scattered) {
      contest.with(
          "add_scattered", additions, () -> paillier.add(workload.stream, Workload.SCATTERED_SUMS));
    }
    return contest.with("decrypt", batch, () -> paillier.decrypt(workload.ciphertexts));
  }
}
