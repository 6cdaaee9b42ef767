package io.secstream.crypto.evaluate;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.internal.evaluate.BatchInversion;
import io.secstream.crypto.internal.evaluate.Product;
import io.secstream.crypto.internal.evaluate.ProductQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Adds Paillier ciphertexts without the private key.
 *
 * <p>Additions to all sums of one adder are queued and worked off in batches, so use one adder for
 * many sums, and read them together. An adder and its sums belong to one thread at a time.
 *
 * <p>A result is the plain product of its inputs and is not re-randomised: whoever saw the inputs
 * can tell which of them are in it, but learns nothing of their values.
 */
public final class PaillierAdder {

  private final PaillierPublicKey key;
  private final ProductQueue queue;

  /** Runs on the {@linkplain Backend#active active} back end. */
  public PaillierAdder(PaillierPublicKey key) {
    this(key, Backend.active());
  }

  /**
   * Runs on a chosen back end.
   *
   * @throws io.secstream.crypto.BackendUnavailableException if that cannot run here
   */
  public PaillierAdder(PaillierPublicKey key, Backend backend) {
    this.key = key;
    this.queue = new ProductQueue(PaillierGroups.of(key, backend));
  }

  /** A sum that encrypts zero. */
  public Sum newSum() {
    return new Sum();
  }

  /** Works off the queue and frees its memory. Results never depend on calling this. */
  public void flush() {
    queue.flush();
  }

  /**
   * The ciphertexts of the sums, in order. The sums keep their values.
   *
   * @throws InvalidCiphertextException if a number without an inverse was subtracted from one of
   *     the sums; the others can still be read
   * @throws KeyMismatchException if a sum belongs to another key
   */
  public List<byte[]> read(List<Sum> sums) {
    List<Sum> own = sums.stream().map(this::adopt).toList();
    applySubtractions(own);
    own.forEach(sum -> sum.added.correct());
    queue.flush();
    List<byte[]> ciphertexts = new ArrayList<>(own.size());
    own.forEach(sum -> ciphertexts.add(sum.added.exactValue().clone()));
    return ciphertexts;
  }

  private void applySubtractions(List<Sum> sums) {
    LinkedHashSet<Sum> differences = new LinkedHashSet<>();
    sums.stream().filter(sum -> sum.subtracted != null).forEach(differences::add);
    List<Product> inverses =
        BatchInversion.invert(queue, differences.stream().map(Sum::subtracted).toList());
    int index = 0;
    for (Sum sum : differences) {
      sum.added.multiply(inverses.get(index++));
      sum.subtracted = null;
    }
  }

  /** The sum itself, or a copy if it belongs to another adder of the same key. */
  private Sum adopt(Sum sum) {
    PaillierAdder owner = sum.adder();
    if (owner == this) {
      return sum;
    }
    if (!owner.key.equals(key)) {
      throw new KeyMismatchException(
          "Cannot combine a sum under %s with one under %s; keep one sum for each key"
              .formatted(key, owner.key));
    }
    Sum copy = new Sum();
    copy.added.multiply(sum.added.exactValue());
    if (sum.subtracted != null) {
      copy.subtracted().multiply(sum.subtracted.exactValue());
    }
    return copy;
  }

  /** A running encrypted total: an ordinary object that needs no closing. */
  public final class Sum {
    private final Product added = new Product(queue);
    private @Nullable Product subtracted;

    private Sum() {}

    /**
     * Adds the ciphertext that starts at the offset. The buffer may be reused at once.
     *
     * @throws InvalidCiphertextException if the key does not accept it; the sum is unchanged
     */
    public void add(byte[] buffer, int offset) {
      added.multiply(checkedCopy(buffer, offset));
    }

    /**
     * Adds the value that the other sum has now.
     *
     * @throws KeyMismatchException if it belongs to another key
     */
    public void add(Sum other) {
      Sum term = adopt(other);
      added.multiply(term.added);
      if (term.subtracted != null) {
        subtracted().multiply(term.subtracted);
      }
    }

    /** The opposite of {@link #add(byte[], int)}. */
    public void subtract(byte[] buffer, int offset) {
      byte[] ciphertext = checkedCopy(buffer, offset);
      subtracted().multiply(ciphertext);
    }

    /** The opposite of {@link #add(Sum)}. */
    public void subtract(Sum other) {
      Sum term = adopt(other);
      if (term == this) {
        term = new Sum();
        term.add(this);
      }
      subtracted().multiply(term.added);
      if (term.subtracted != null) {
        added.multiply(term.subtracted);
      }
    }

    /** This sum's ciphertext. For many sums, {@link PaillierAdder#read} is much faster. */
    public byte[] read() {
      return PaillierAdder.this.read(List.of(this)).get(0);
    }

    private Product subtracted() {
      subtracted = Objects.requireNonNullElseGet(subtracted, () -> new Product(queue));
      return subtracted;
    }

    private PaillierAdder adder() {
      return PaillierAdder.this;
    }

    private byte[] checkedCopy(byte[] buffer, int offset) {
      int length = key.ciphertextBytes();
      key.check(buffer, offset, length);
      return Arrays.copyOfRange(buffer, offset, offset + length);
    }
  }
}
