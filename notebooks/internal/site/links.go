package site

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"

	"queenslab/notebooks/internal/ipynb"
)

const svgType = "image/svg+xml"

// imageTypes are those that every browser shows, best first.
var imageTypes = []string{svgType, "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"}

// link points a link to a notebook at its page. One that would lead nowhere, or
// run a script, becomes plain text.
func (f *fragment) link(n *html.Node) {
	href := strings.TrimSpace(attribute(n, "href"))
	if href == "" || href[0] == '#' {
		return
	}
	if strings.HasPrefix(href, "//") {
		href = "https:" + href
	}
	scheme, _, _ := strings.Cut(strings.ToLower(href), ":")
	if among(scheme, " http https mailto tel ftp ") && scheme != strings.ToLower(href) || f.trusted && among(scheme, " data javascript ") {
		setAttribute(n, "href", href)
		return
	}
	file, anchor, hasAnchor := strings.Cut(href, "#")
	switch target := f.site.byPath[filepath.Join(filepath.Dir(f.path), localName(file))]; {
	case target == f.page:
		setAttribute(n, "href", "#"+anchor)
	case target != nil && hasAnchor:
		setAttribute(n, "href", target.Link()+"#"+anchor)
		setAttribute(n, "class", "page")
	case target != nil:
		setAttribute(n, "href", target.Link())
		setAttribute(n, "class", "page")
	default:
		if !f.source.Carried {
			f.warn("the link to %.80q is now plain text, since that is not among the pages", href)
		}
		unwrap(n)
	}
}

// localName returns the file that a relative address names.
func localName(address string) string {
	name, _, _ := strings.Cut(address, "?")
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
}

// image puts an image's bytes into the page, or else a label in its place.
func (f *fragment) image(n *html.Node) {
	setAttribute(n, "srcset", "")
	source := strings.TrimSpace(attribute(n, "src"))
	alt := cmp.Or(oneLine(attribute(n, "alt")), "Image")
	lower := strings.ToLower(source)
	var embedded string
	var err error
	switch name, attached := strings.CutPrefix(source, "attachment:"); {
	case strings.HasPrefix(lower, "data:image/"), source == "" && f.trusted:
		return
	case strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") || strings.HasPrefix(lower, "//"):
		f.warn("the image %.80q is left out, since it needs the network", source)
		label := escape(alt) + " (image on the web)"
		for ancestor := range n.Ancestors() {
			if ancestor.Data == "a" { // links cannot nest
				replace(n, `<span class="absent">`+label+"</span>")
				return
			}
		}
		if source[0] == '/' {
			source = "https:" + source
		}
		replace(n, `<a class="absent" href="`+escape(source)+`">`+label+"</a>")
		return
	case f.images[source] != "":
		embedded = f.images[source]
	case attached:
		bundle := f.cell.Attachment(name)
		if bundle == nil {
			bundle = f.cell.Attachment(localName(name))
		}
		_, embedded = bundledImage(bundle)
		if embedded == "" {
			err = errors.New("the cell has no such attachment")
		}
	default:
		embedded, err = f.localImage(localName(source))
	}
	if err != nil {
		f.warn("the image %.80q is left out: %v", source, err)
		replace(n, `<span class="absent">`+escape(alt)+" (image not included)</span>")
		return
	}
	// One image used many times must not fill the memory before the page is measured.
	f.embedded += len(embedded)
	if f.embedded > MaxPage {
		embedded = ""
	}
	setAttribute(n, "src", embedded)
	setAttribute(n, "class", strings.TrimSpace(attribute(n, "class")+" paper"))
}

// localImage reads an image from the notebook's folder. Neither ".." nor a symbolic
// link can leave that folder, and a file that is not an image stays out.
func (p *page) localImage(name string) (string, error) {
	if !filepath.IsLocal(name) || p.source.Carried {
		return "", errors.New("it is outside the notebook's folder")
	}
	if p.embedded > MaxPage {
		return "", nil
	}
	p.site.Images = append(p.site.Images, filepath.Join(filepath.Dir(p.path), name))
	root, err := os.OpenRoot(filepath.Dir(p.path))
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer func() { _ = root.Close() }()
	switch info, err := root.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return "", errors.New("there is no such file")
	case err != nil:
		return "", errors.New("it cannot be read, or is outside the notebook's folder")
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > MaxImage:
		return "", fmt.Errorf("it is larger than the limit of %d MiB", MaxImage>>20)
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	mime := http.DetectContentType(data)
	if strings.EqualFold(filepath.Ext(name), ".svg") && bytes.Contains(data, []byte("<svg")) {
		mime = svgType
	}
	if !strings.HasPrefix(mime, "image/") {
		return "", errors.New("it is not a PNG, JPEG, GIF, WebP, BMP or SVG image")
	}
	return dataURL(mime, data), nil
}

// bundledImage returns the best image of a bundle that is whole, as a data URL.
func bundledImage(bundle ipynb.Bundle) (mime, address string) {
	for _, mime := range imageTypes {
		text, _ := bundle.Text(mime)
		if mime == svgType && strings.Contains(text, "<") {
			// A file of SVG must name its namespace, and start with its declaration.
			if !strings.Contains(text, "xmlns=") {
				text = strings.Replace(text, "<svg", `<svg xmlns="http://www.w3.org/2000/svg"`, 1)
			}
			return mime, dataURL(mime, []byte(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))))
		}
		text = strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")
		if data, err := base64.RawStdEncoding.DecodeString(text); err == nil && len(data) > 0 {
			return mime, dataURL(mime, data)
		}
	}
	return "", ""
}

func dataURL(mime string, data []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// picture returns an image on white, since most plots assume it. Width 0 is its own.
func picture(address, alt string, width float64) string {
	size := ""
	if width >= 1 {
		size = fmt.Sprintf(` width="%.0f"`, width)
	}
	return `<img class="paper" alt="` + escape(alt) + `"` + size + ` src="` + address + `">`
}
