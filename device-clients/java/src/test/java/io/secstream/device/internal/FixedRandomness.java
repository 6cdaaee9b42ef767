package io.secstream.device.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for the {@code new SecureRandom()} of the ciphers that are made through it. */
final class FixedRandomness {
  private final SecureRandom real = new SecureRandom();
  private @Nullable ByteBuffer fixed;

  <T> T make(Supplier<T> construction) {
    Provider provider = new FixedProvider();
    Security.insertProviderAt(provider, 1);
    try {
      return construction.get();
    } finally {
      Security.removeProvider(provider.getName());
    }
  }

  /** Runs an encryption, which must draw exactly these bytes. */
  byte[] drawing(byte[] bytes, Supplier<byte[]> encryption) {
    ByteBuffer left = ByteBuffer.wrap(bytes);
    fixed = left;
    try {
      byte[] ciphertext = encryption.get();
      assertThat(left.remaining()).as("random bytes that were not drawn").isZero();
      return ciphertext;
    } finally {
      fixed = null;
    }
  }

  @SuppressWarnings("serial")
  private final class FixedProvider extends Provider {
    FixedProvider() {
      super("Fixed", "1", "Randomness for test vectors");
      putService(
          new Service(this, "SecureRandom", "Fixed", Generator.class.getName(), null, null) {
            @Override
            public Object newInstance(Object parameter) {
              return new Generator();
            }
          });
    }
  }

  /** Truly random outside {@link #drawing}, in case some other class has kept one. */
  @SuppressWarnings("serial")
  private final class Generator extends SecureRandomSpi {
    @Override
    protected void engineNextBytes(byte[] bytes) {
      if (fixed == null) {
        real.nextBytes(bytes);
      } else {
        fixed.get(bytes);
      }
    }

    @Override
    protected void engineSetSeed(byte[] seed) {
      real.setSeed(seed);
    }

    @Override
    protected byte[] engineGenerateSeed(int count) {
      return real.generateSeed(count);
    }
  }
}
