# An arena sets HANSA_ENGINE_DIR to its own build of the engine. `hansa new` put yours in engine/.
HANSA_ENGINE_DIR ?= $(CURDIR)/engine
CFLAGS ?= -O2 -g -Wall -Wextra

# Always rebuilt, since a `bot` that was uploaded with the sources may be for another machine.
.PHONY: bot
bot:
	$(CC) $(CFLAGS) -I"$(HANSA_ENGINE_DIR)" -o $@ *.c \
		-L"$(HANSA_ENGINE_DIR)" -Xlinker -rpath -Xlinker "$(HANSA_ENGINE_DIR)" -lhansa -lm
