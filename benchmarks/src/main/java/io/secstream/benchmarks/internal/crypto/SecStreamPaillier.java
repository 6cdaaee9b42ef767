package io.secstream.benchmarks.internal.crypto;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.PaillierAdder;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** SecStream's public classes on one back end, with nothing in the encryptor's pool. */
final class SecStreamPaillier implements Paillier {
  private final int ciphertextBytes;
  private final PaillierEncryptor encryptor;
  private final PaillierAdder adder;
  private final PaillierDecryptor decryptor;

  SecStreamPaillier(PaillierPrivateKey key, Backend backend) {
    ciphertextBytes = key.publicKey().ciphertextBytes();
    encryptor = new PaillierEncryptor(key.publicKey(), backend);
    adder = new PaillierAdder(key.publicKey(), backend);
    decryptor = new PaillierDecryptor(key, backend);
  }

  @Override
  public List<byte[]> encrypt(List<BigInteger> plaintexts) {
    return encryptor.encrypt(plaintexts);
  }

  @Override
  public List<byte[]> add(byte[] ciphertexts, int sumCount) {
    List<PaillierAdder.Sum> sums = Stream.generate(adder::newSum).limit(sumCount).toList();
    for (int i = 0; i < ciphertexts.length / ciphertextBytes; i++) {
      sums.get(i % sumCount).add(ciphertexts, i * ciphertextBytes);
    }
    return adder.read(sums);
  }

  @Override
  public List<BigInteger> decrypt(List<byte[]> ciphertexts) {
    return decryptor.decrypt(ciphertexts);
  }
}
