package io.secstream.api;

import java.time.Instant;
import java.util.List;

/**
 * A vertex's view of the runtime during one call. State and timers belong to the current key: the
 * reading's values of the {@link Grouping}'s fields. Only SecStream implements this.
 */
public interface Context {
  /**
   * The event time: for a reading, the start of its {@link SecVertex#timeStep}; for a timer, the
   * time that it was set for.
   */
  Instant time();

  /** The current key's value of one of the grouping's fields. */
  SecField key(String field);

  /**
   * The constant of this name, which {@link Grouping#withConstant} or {@link
   * Grouping#withInitialValue} gave.
   */
  SecField constant(String name);

  /**
   * A field of the latest {@linkplain Grouping#withBroadcast broadcast} row with this key, among
   * the rows of earlier time steps than that of {@link #time}. If there is none, it is {@linkplain
   * State#get empty state}.
   *
   * @param field as {@link EncOperations} names it, such as {@code prices.price}
   * @param key a value for each of the broadcast's key fields. A {@link SecField} must be declared
   *     for {@link Operation#EQUALS} together with that field
   */
  SecField latest(String field, Object... key);

  /**
   * The current key's state of this name.
   *
   * @param subkeys tell apart several values of one name. Each is an {@link Instant}, a number, a
   *     {@code String}, a {@code Boolean}, or a {@link SecField} declared for {@link
   *     Operation#EQUALS}
   */
  State state(String name, Object... subkeys);

  /**
   * The subkeys that follow {@code prefix} among the current key's states of this name, each once
   * and in no particular order. After {@code state("n", day, "a")} and {@code state("n", day, "b")}
   * were set, {@code subkeys("n")} gives the day, and {@code subkeys("n", day)} the two texts.
   *
   * <p>It takes time in proportion to all of the key's state. In the cloud, a secret that is listed
   * serves for all that it is declared for but arithmetic.
   *
   * @return a copy, which later changes of the state leave alone
   */
  List<SecField> subkeys(String name, Object... prefix);

  /**
   * Asks for one call of {@link SecVertex#onTimer} for the current key, when all readings before
   * {@code time} have arrived. Setting the same time twice gives one call.
   *
   * <p>When the input ends, as a file does, the timers that are set fire. Those that they set in
   * turn do not, or a periodic timer would never stop.
   */
  void setTimer(Instant time);

  /**
   * Emits a row with one value for each of {@link SecVertex#outputFields}. A value is a {@link
   * SecField}, or an {@link Instant}, number, {@code String} or {@code Boolean} that the cloud may
   * know.
   */
  void emit(Object... values);
}
