add_firmware(meter main.c mqtt.c storage.c chip.c stand_ins.c)
