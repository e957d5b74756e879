package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"queenslab/internal/cachedir"
	"queenslab/notebooks/internal/setup"
)

type installCommand struct {
	carried
	Prefix string `placeholder:"P" type:"path" help:"Install under P/share, for every user of the Jupyter in P, and not just for you."`
}

func (c *installCommand) Run(ctx context.Context) error {
	cache, dataDir, err := c.places()
	if err != nil {
		return err
	}
	k, err := engineFlag{}.choose(ctx, cache, c.files)
	if err != nil {
		return err
	}
	if err := k.Prepare(ctx); err != nil {
		return err
	}
	if c.Prefix != "" {
		if err := k.Share(ctx); err != nil {
			return err
		}
		if dir := k.Private(); dir != "" {
			note("Other users cannot run this kernel, since they may not enter %s.", dir)
		}
	}
	if err := k.Register(ctx, dataDir); err != nil {
		return err
	}
	fmt.Printf("Registered the kernels %s and %s, shown as \"Go (Queens Lab)\" and \"Go (Queens Lab, yaegi)\", in %s\n", setup.Name, setup.YaegiName, filepath.Join(dataDir, "kernels"))
	err = k.Step("Cells run now. Building gopls, for Tab completion in other modules (once; Ctrl-C skips it)", func() error {
		return k.PrepareCompletion(ctx)
	})
	if err != nil && ctx.Err() == nil {
		note(withoutCompletion, err)
	}
	return nil
}

// places says where the kernel is built, and where Jupyter learns of it. Under a
// prefix both are there, since other users cannot read our cache.
func (c *installCommand) places() (cache cachedir.Cache, dataDir string, err error) {
	if c.Prefix != "" {
		share := filepath.Join(c.Prefix, "share")
		cache, err = cachedir.At(filepath.Join(share, "queenslab"), os.Stderr)
		if err == nil {
			err = os.MkdirAll(cache.Dir, 0o755)
		}
		return cache, filepath.Join(share, "jupyter"), err
	}
	cache, err = cachedir.User(os.Stderr)
	if err == nil {
		dataDir, err = setup.UserDataDir()
	}
	return cache, dataDir, err
}
